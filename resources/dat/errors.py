"""The errors raised for a bad data file or a bad record."""


class DatError(Exception):
    pass


class DatFileError(DatError):
    """A file is missing, truncated or not the kind that its name says. Nothing in it can be used."""


class MissingRecordError(DatError):
    pass


class DamagedRecordError(DatError):
    """One record, or one part of the directory, cannot be read. The rest of the file still can."""


class LayoutError(Exception):
    """Bytes do not fit their layout. The caller that knows the file and the id converts it to a `DatError`."""
