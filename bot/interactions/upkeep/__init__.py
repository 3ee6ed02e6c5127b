"""What goes on after a reply: live boards, posted cards, and servers that have left."""
