/** Hands a document to the browser, or to Electron, to be saved where the user likes. */
export function download(name: string, content: string | Blob): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name.replace(/[\\/:*?"<>|]/g, "-") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const PIXELS_PER_POINT = 2;

export async function downloadChart(
  name: string,
  chart: SVGSVGElement,
  background: string,
  format: "svg" | "png",
): Promise<void> {
  const copy = chart.cloneNode(true) as SVGSVGElement;
  copy.setAttribute("style", `background: ${background}`);
  const svg = new XMLSerializer().serializeToString(copy);
  if (format === "svg") return download(`${name}.svg`, svg);
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(PIXELS_PER_POINT * image.width, PIXELS_PER_POINT * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(`${name}.png`, await canvas.convertToBlob());
}

/** A table as it is shown, without its links. Headings that span columns go before each of theirs. */
export function cellsOf(table: HTMLTableElement): { head: string[]; rows: string[][] } {
  const textOf = ({ innerText }: HTMLElement) =>
    innerText.trim().replace(/\n+(.+)/s, (_, detail: string) => ` (${detail.replace(/\n+/g, ", ")})`);
  const headings: string[][] = [];
  const takenUntil: number[] = [];
  [...(table.tHead?.rows ?? [])].forEach(({ cells }, row) => {
    let column = 0;
    for (const cell of cells) {
      while (takenUntil[column] > row) column++;
      for (let span = 0; span < cell.colSpan; span++, column++) {
        (headings[column] ??= []).push(textOf(cell));
        takenUntil[column] = row + cell.rowSpan;
      }
    }
  });
  const body = [...table.tBodies[0].rows].map(({ cells }) => [...cells]);
  const isKept = (_: unknown, column: number) => !body.some((cells) => cells[column]?.querySelector(".link"));
  return {
    head: headings.map((parts) => parts.join(" ")).filter(isKept),
    rows: body.map((cells) => cells.map(textOf).filter(isKept)),
  };
}
