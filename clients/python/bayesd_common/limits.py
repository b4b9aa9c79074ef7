"""The limits that a client can check before it sends anything."""

MAX_FILE_BYTES = 512 * 2**20
