// The editor of War at Sea orders.

const placeName = (id, choices) => choices.places.find((place) => place.id === id).name;
const inBattle = (view) => view.phase === "battle";

const editor = {
  glossary: warGlossary,
  unsaid: unsaidOfShips,

  // These four are wrapped, since a report's desk is built without news.js.
  headlines: (view) => headlinesOf(view),
  news: (event, view) => eventInWords(event, view),
  isNews: (event) => isNews(event),
  forces: (view) => forcesInWords(view),

  warnings: (plan, view, choices) =>
    inBattle(view)
      ? plan.return.filter(lacksPort).map(({ ships }) => `No port is named for ${shipWords(ships)}.`)
      : sailingWarnings(plan, choices),

  begin: (view, choices) =>
    inBattle(view)
      ? battlePlan(structuredClone(choices.standing), view, choices)
      : { bound: structuredClone(choices.standing), chosen: [] },
  planFrom: (orders, view, choices) => (inBattle(view) ? typedBattlePlan : typedSailPlan)(orders, view, choices),
  orders: (plan, view, choices) => (inBattle(view) ? battleOrders(plan, view, choices) : sailOrders(plan, choices)),
  view: (plan, view, choices) => (inBattle(view) ? battlePanel : movementPanel)(plan, choices),
};
