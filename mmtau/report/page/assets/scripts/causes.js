// Shows why a call went wrong and what to try, and marks the turn at which it happened.

const certainty = ({ proven }) => (proven ? "proven" : "likely");

const whatHappened = ({ cause }) => (cause === "no_consent" ? "Acted without a yes" : "Lost the call");

/** `linkTo` makes the link to a turn of this call. */
function causePanel(cause, linkTo) {
  const { title, advice, turn, replays } = cause;
  return el(
    "div.cause",
    {},
    el("p", {}, el(`span.certainty.${certainty(cause)}`, {}, `${certainty(cause)} cause`), " ", el("b", {}, `${title}.`)),
    turn !== null && el("p", {}, `${whatHappened(cause)} at `, linkTo(turn, `turn ${turn}`), "."),
    replays && el("p", {}, el("b", {}, "Replays: "), withCode(replays)),
    el("p", {}, el("b", {}, "Try: "), withCode(advice)),
  );
}

function causeMark(cause) {
  return el("p.cause-mark", {}, `${whatHappened(cause)} here (${certainty(cause)})`);
}
