import { main } from "../main";

void main(["analyze", ...process.argv.slice(2)]).then((code) => process.exit(code));
