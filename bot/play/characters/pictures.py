"""An uploaded picture, scaled down to what a card shows."""

import io

from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile

from rules.errors import OpenError

#: In pixels. Discord draws a thumbnail at under half of this.
SIDE = 192
#: More than any picture of that size comes to.
MOST_BYTES = 64 * 1024
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
#: A JPEG can be decoded at an eighth of its size, so it may be larger.
_MOST_PIXELS, _MOST_IN_A_JPEG = 4096 * 4096, 8192 * 8192
#: How far down a tall picture its square is cut, since that is where a face is.
_CENTRING = (0.5, 0.2)
_TOO_LARGE = "That picture is too large to open quickly. Scale it down to 4,096 pixels a side, or less."


def scaled(data: bytes) -> bytes:
    """A square WebP, upright, without the original's place, date or other metadata."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as picture:
            most = _MOST_IN_A_JPEG if isinstance(picture, JpegImageFile) else _MOST_PIXELS
            if picture.width * picture.height > most:
                raise OpenError(_TOO_LARGE)
            picture.draft("RGB", (2 * SIDE, 2 * SIDE))
            upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise OpenError(_TOO_LARGE) from None
    except (OSError, SyntaxError, ValueError):
        raise OpenError("That isn't a picture that I can open. Send a PNG, JPEG, WebP or GIF.") from None
    square, file = ImageOps.fit(upright, (SIDE, SIDE), centering=_CENTRING), io.BytesIO()
    square.save(file, "WEBP", quality=80)
    return file.getvalue()


def is_scaled(data: bytes) -> bool:
    """Whether `scaled` could have made it."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as picture:
            return len(data) <= MOST_BYTES and (picture.format, picture.size) == ("WEBP", (SIDE, SIDE))
    except (OSError, Image.DecompressionBombError):
        return False
