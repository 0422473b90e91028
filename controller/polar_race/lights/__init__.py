"""A scene and a time in; pixels and a tone out. Pure: no clock and no I/O."""
