// The chart tabs below the move table. Only the active tab is fetched, and only if its data may have changed.

/** @import {Query} from "./api.js" */
/** @import {Explorer} from "./explorer.js" */
/** @import {GameViewer} from "./game_viewer.js" */
/** @import {View} from "./types.js" */
import { getJson } from "./api.js";
import { BackgroundRequest } from "./background_request.js";
import { renderBlunders } from "./blunder_list.js";
import { createHtml, getElement, setChildren } from "./dom.js";
import { GameList } from "./game_list.js";
import { GapList } from "./gap_list.js";
import { Icicle } from "./icicle.js";
import { renderOpenings } from "./opening_chart.js";
import { renderPopularity } from "./popularity_chart.js";
import { renderRatings } from "./rating_chart.js";
import { getErrorMessage } from "./toast.js";

/**
 * @param {string} name The API endpoint, which is also the id of the panel.
 * @param {() => Query} getQuery With the book's revision, it identifies the data.
 * @param {(root: HTMLElement, data: any, view: View) => void} render
 * @param {(root: HTMLElement, message: HTMLElement) => void} renderError
 */
function createChartTab(name, getQuery, render, renderError = setChildren) {
  const [tab, panel] = [getElement(`tab-${name}`, HTMLElement), getElement(name, HTMLElement)];
  return {
    name,
    getQuery,
    render,
    renderError,
    tab,
    panel,
    request: new BackgroundRequest(),
    requestKey: "",
  };
}

/**
 * @param {Explorer} explorer
 * @param {GameViewer} gameViewer
 */
export function mountChartTabs(explorer, gameViewer) {
  const icicle = new Icicle(explorer);
  const gameList = new GameList(gameViewer, updateActiveTab);
  const gapList = new GapList(explorer, updateActiveTab);
  const chartTabs = [
    createChartTab(
      "lines",
      () => explorer.filteredQuery,
      (root, nodes, view) => icicle.render(root, nodes, view),
    ),
    createChartTab(
      "games",
      () => ({ ...explorer.filteredQuery, ...gameList.query }),
      (root, report) => gameList.render(root, report),
    ),
    createChartTab(
      "years",
      () => explorer.filteredQuery,
      (root, report, view) => renderPopularity(root, report, view, explorer),
    ),
    createChartTab(
      "gaps",
      () => ({ ...explorer.filteredQuery, at: "", ...gapList.query }),
      (root, report) => gapList.render(root, report),
      (root, message) => gapList.renderError(root, message),
    ),
    createChartTab("ratings", () => explorer.query, renderRatings),
    createChartTab(
      "openings",
      () => explorer.selection,
      (root, openings) => renderOpenings(root, openings, explorer),
    ),
    createChartTab(
      "blunders",
      () => explorer.selection,
      (root, report) => renderBlunders(root, report, explorer),
    ),
  ];
  let activeTab = chartTabs[0];

  function updateActiveTab() {
    const { view } = explorer;
    // A drill hides the charts, and each of its reviews changes the revision.
    if (!view || document.body.classList.contains("drilling")) return;
    if (activeTab.tab.hasAttribute("data-needs-games") && !view.book.stores_games)
      return activateTab(chartTabs[0]);
    const chartTab = activeTab;
    const { name, render, panel, request } = chartTab;
    const query = chartTab.getQuery();
    const requestKey = JSON.stringify([view.book.revision, view.mode, view.policy, query]);
    if (requestKey === chartTab.requestKey) return;
    chartTab.requestKey = requestKey;
    panel.setAttribute("aria-busy", "true");
    request.schedule(
      () => getJson(name, query),
      (data) => {
        render(panel, data, view);
        panel.removeAttribute("aria-busy");
      },
      (error) => {
        chartTab.requestKey = "";
        const retryButton = createHtml("button", { click: updateActiveTab }, "Try again");
        chartTab.renderError(
          panel,
          createHtml(
            "div",
            { class: "empty", role: "alert" },
            createHtml("p", { class: "bad" }, getErrorMessage(error)),
            retryButton,
          ),
        );
        panel.removeAttribute("aria-busy");
      },
    );
  }

  /** @param {typeof activeTab} chartTab */
  function activateTab(chartTab) {
    activeTab = chartTab;
    activeTab.requestKey = "";
    sessionStorage.setItem("tab", chartTab.name);
    for (const { tab, panel } of chartTabs) {
      panel.hidden = tab !== chartTab.tab;
      tab.setAttribute("aria-selected", String(!panel.hidden));
    }
    updateActiveTab();
  }

  for (const chartTab of chartTabs) chartTab.tab.onclick = () => activateTab(chartTab);
  activateTab(chartTabs.find(({ name }) => name === sessionStorage.getItem("tab")) ?? activeTab);
  explorer.subscribe(updateActiveTab);
}
