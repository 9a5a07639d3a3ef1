import { $, download, request, runner } from "./shared.js";

export function setUpRecommending({ recommender }) {
  const [tab, form] = [$("#recommend-tab"), $("#draft")];
  const run = runner(tab);
  const cited = new Map();
  let recommended = [];

  function card(work) {
    const item = $("#recommendation").content.cloneNode(true);
    const authors = work.authors.slice(0, 3).join(", ") + (work.authors.length > 3 ? " et al." : "");
    $("strong", item).textContent = work.score < 0.005 ? "<1%" : `${Math.round(100 * work.score)}%`;
    $("meter", item).value = work.score;
    $("h3", item).textContent = work.title;
    $(".byline", item).textContent = [authors, work.date, work.id].filter(Boolean).join(" · ");
    for (const textContent of work.reasons) {
      $(".reasons", item).append(Object.assign(document.createElement("li"), { textContent }));
    }
    const onchange = async ({ target }) => {
      const place = [...tab.querySelectorAll("#recommended input")].indexOf(target);
      target.checked ? cited.set(work.id, work) : cited.delete(work.id);
      await refresh();
      // The list is new, so put the keyboard back where it was.
      tab.querySelectorAll("#recommended input")[Math.max(place, 0)]?.focus({ preventScroll: true });
    };
    Object.assign($("input", item), { checked: cited.has(work.id), ariaLabel: `I cite this: ${work.title}`, onchange });
    return item;
  }

  const refresh = () =>
    run("Looking for papers to cite…", async (signal) => {
      const draft = { ...Object.fromEntries(new FormData(form)), cites: [...cited.keys()] };
      recommended = (await (await request("api/recommend", draft, signal)).json()).recommendations;
      $("#recommended").replaceChildren(...recommended.map(card));
      $("#cited").replaceChildren(...[...cited.values()].map(card));
      $("#already").hidden = !cited.size;
      $(".result", tab).hidden = false;
    });

  form.hidden = !recommender;
  $("footer", tab).hidden = !recommender;
  $("#no-recommender").hidden = Boolean(recommender);
  $("#graph").textContent = recommender ? `Drawn from ${recommender}.` : "";
  form.onsubmit = (event) => {
    event.preventDefault();
    refresh();
  };
  $("#export").onclick = () =>
    run("Writing BibTeX…", async (signal) => {
      const reply = await request("api/bibtex", [...cited.values(), ...recommended], signal);
      download("recommendations.bib", await reply.text());
    });
}
