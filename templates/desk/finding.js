// Finding a paper in a file, an address or this page. An opened page is only searched as text: none of it runs.

const PAPER_ID = "pbem-report";
const CHOICES_ID = "pbem-choices";

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal("This is damaged or cut short. Use the file or the link just as the GM sent it.");
  }
}

function decoded(letters) {
  try {
    return new TextDecoder().decode(fromBase64(letters.replace(/[\s>]/g, "")));
  } catch {
    return "";
  }
}

/** A large page holds its paper as a string: the JSON, gzipped, in base64. */
async function unzipped(value) {
  if (typeof value !== "string") return value;
  try {
    let size = 0;
    const limited = new TransformStream({
      transform: (chunk, out) => ((size += chunk.length) > MAX_PAPER_BYTES ? out.error() : out.enqueue(chunk)),
    });
    const stream = new Blob([fromBase64(value)]).stream().pipeThrough(new DecompressionStream("gzip"));
    return parsed(await new Response(stream.pipeThrough(limited)).text());
  } catch {
    return parsed("");
  }
}

/** The paper, with the choices beside it if they are there and of a format that this desk knows. */
async function withOffer(embedded, coast) {
  const paper = await unzipped(parsed(embedded(PAPER_ID)));
  try {
    const offer = JSON.parse(embedded(CHOICES_ID));
    if (offer.choices?.chart) offer.choices.chart.coast ??= coast; // the report's own: too long to send twice
    return offer.format === "pbem-choices/1" ? { paper, offer } : { paper };
  } catch {
    return { paper };
  }
}

function paperInText(text) {
  if (/^\s*\{/.test(text)) return { paper: parsed(text) };
  const embedded = (id) => text.match(new RegExp(`[<]script[^<>]{0,200}\\bid="${id}"[^<>]{0,200}>([^<]*)`))?.[1];
  if (embedded(PAPER_ID)) return withOffer(embedded, text.match(/class="land coast" d="(M[^"]*)"/)?.[1]);
  const block = text.match(/-----BEGIN PBEM-----([^-]*)-----END PBEM-----/);
  if (block) return { paper: parsed(decoded(block[1])) };
  throw new Refusal(
    "There is no report or invitation in this file. Choose the .html file that came with the GM's mail.",
  );
}

function paperInPage() {
  const letters = location.hash.match(/^#invitation=(.*)/)?.[1];
  if (letters !== undefined) return { paper: parsed(decoded(letters)) };
  const coast = document.querySelector(".land.coast")?.getAttribute("d");
  return document.getElementById(PAPER_ID) && withOffer((id) => document.getElementById(id)?.textContent, coast);
}
