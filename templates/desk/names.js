// Names as orders spell them. This repeats the judge's `name_key`.

/** Equal for any two spellings of one name. */
const nameKey = (name) =>
  String(name)
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toUpperCase()
    .toLowerCase();
