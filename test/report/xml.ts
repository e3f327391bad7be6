import { SaxesParser } from "saxes";

/** The elements in document order. Throws unless the XML is well formed. */
export function elementsOf(xml: string) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
  parser.write(xml).close();
  return elements;
}
