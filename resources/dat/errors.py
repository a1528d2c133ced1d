"""What can be wrong with game data: a whole file, or one record in it."""


class DatError(Exception):
    pass


class DatFileError(DatError):
    """A file is missing, cut short or not what its name says. Nothing in it can be used."""


class MissingRecordError(DatError):
    pass


class DamagedRecordError(DatError):
    """One record, or one part of the directory, cannot be read. The rest of the file still can."""


class LayoutError(Exception):
    """Bytes that do not fit their layout. Whoever knows the file and the id makes it a `DatError`."""
