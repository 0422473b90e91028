"""rig.json. A real magnet stays as it was glued when the table is switched off, and so must the virtual one."""

from typing import Annotated, Literal

import msgspec

from polar_race.files import stored

FORMAT = 2


class KeptRig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How the virtual table is built."""

    format: int
    magnet_slip: Annotated[float, msgspec.Meta(ge=0, le=360)]
    build: Literal["first", "printed"] = "first"  # format 1 knew only the first
    wiring: int = 0  # the seed by which its string is threaded at random; 0 follows the settings


parse_rig = stored.parser(KeptRig, FORMAT)
