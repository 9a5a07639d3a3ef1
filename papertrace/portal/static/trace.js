import { $, download, request, runner } from "./shared.js";

export function setUpTracing({ caveat, takes_pdf, max_bytes }) {
  const tab = $("#trace-tab");
  const run = runner(tab);
  const limit = `${max_bytes / 2 ** 20} MiB`;

  const trace = (name, getFile) =>
    run(`Tracing ${name}…`, async (signal) => {
      const file = await getFile();
      if (file.size > max_bytes) throw new Error(`${name} is over the limit of ${limit} for one paper`);
      const form = new FormData();
      form.append("file", file, name);
      const answer = await (await request("page/trace", form, signal)).json();
      $("#traced").innerHTML = answer.view; // the server's templates have escaped the paper's text
      $("#downloads").onclick = ({ target: { dataset: { kind } } }) =>
        kind && download(`${name.replace(/(\.tei)?\.\w+$/, "")}-sources.${kind}`, answer[kind]);
      $(".result", tab).hidden = false;
      $("#traced h2").focus({ preventScroll: true });
    });
  const traceFile = (file) => file && trace(file.name, () => file);

  $("#caveat").textContent = caveat;
  $("#accepts").textContent = takes_pdf
    ? `A PDF or GROBID's TEI, up to ${limit}`
    : `GROBID's TEI, up to ${limit}. For PDFs, serve with --grobid.`;
  $("#choose").onclick = () => $("#file").click();
  $("#file").onchange = ({ target }) => {
    traceFile(target.files[0]);
    target.value = ""; // so that the same file can be chosen again
  };
  $("#example").onclick = () => trace("example.tei.xml", async () => (await request("example.tei.xml")).blob());

  // The whole window takes a file: a near miss would otherwise make the browser leave the page.
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      $("#drop").classList.toggle("over", type === "dragover");
      if (type !== "drop") return;
      location.hash = "#trace";
      traceFile(event.dataTransfer.files[0]);
    });
  }
}
