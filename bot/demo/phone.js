// Keep the newest reply in view. Left alone, the page stays where it was whenever its layout has shifted.
{
  const timeline = document.getElementById("channel-timeline");
  const messages = document.getElementById("channel-message-list");
  const laterHistory = document.getElementById("history-newer");
  let shown = "";

  const follow = () => {
    const newest = messages.lastElementChild;
    // A card that is redrawn in place changes only its height. One further up leaves the page where it is.
    const now = `${newest?.dataset.messageId} ${newest?.offsetHeight}`;
    if (now === shown) return;
    shown = now;
    if (!laterHistory.hidden) return;
    const toTheEnd = () => {
      timeline.scrollTop = timeline.scrollHeight;
      timeline.dispatchEvent(new Event("scroll"));
      // The page scrolls by itself once more when it has finished drawing.
      if (!hasDrawn) requestAnimationFrame(toTheEnd);
      hasDrawn = Boolean(window.simcordPreview?.ready);
    };
    let hasDrawn = false;
    toTheEnd();
  };

  new MutationObserver(follow).observe(messages, { childList: true });
  new ResizeObserver(follow).observe(messages);
}
