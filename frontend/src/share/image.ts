// The browser draws the stage's own markup and styles, as an SVG image. The libraries that do this
// write style elements into the page, which its content security policy forbids.
import fontUrl from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?url";
import { download } from "../files/download";

const SCALE = 2;

async function stylesheet() {
  const font = (await (await fetch(fontUrl)).bytes()).toBase64();
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText));
  const { fontSize, colorScheme } = getComputedStyle(document.documentElement);
  return `${rules.join("\n").replace(/url\("[^"]*\.woff2"\)/, `url("data:font/woff2;base64,${font}")`)}
    :root { font-size: ${fontSize}; color-scheme: ${colorScheme} }
    * { animation: none !important }
    .button, .stepper, .stage-tools, [role="slider"] { display: none }`;
}

/** The whole stage, with what is scrolled out of sight. */
export async function saveImage(name: string) {
  const stage = document.querySelector(".stage");
  if (!stage) return;
  const { clientWidth: width, scrollHeight: height } = stage;
  const styles = new Text(await stylesheet());
  const xml = (node: Node) => new XMLSerializer().serializeToString(node);
  // As wide as the window, so that the same media queries hold.
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${innerWidth}" height="${height}">
    <style>${xml(styles)} body { min-height: ${height}px }</style>
    <foreignObject width="${width}" height="${height}">
      <body xmlns="http://www.w3.org/1999/xhtml">${xml(stage)}</body>
    </foreignObject></svg>`;
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(width * SCALE, height * SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, innerWidth * SCALE, height * SCALE);
  download(name, await canvas.convertToBlob());
}
