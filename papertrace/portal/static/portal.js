import { setUpRecommending } from "./recommend.js";
import { $, request } from "./shared.js";
import { setUpTracing } from "./trace.js";

function showTab() {
  const current = location.hash === "#recommend" ? "#recommend" : "#trace";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === current ? "page" : null;
    $(`${link.hash}-tab`).hidden = link.hash !== current;
  }
}

addEventListener("hashchange", showTab);
showTab();
try {
  const status = await (await request("api/status")).json();
  setUpTracing(status);
  setUpRecommending(status);
} catch (error) {
  Object.assign($("#offline"), { textContent: error.message, hidden: false });
}
