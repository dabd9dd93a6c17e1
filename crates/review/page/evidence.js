// The evidence pane.

import { yearBars } from "./charts.js";
import { action, asSentence, badge, counted, make, quoted, thousands } from "./parts.js";
import { conceptOf, draftFrom, pickButtons, placement } from "./placement.js";

const REASONS_SHOWN = 4;

const part = (title, ...content) => make("section", make("h3", title), content);

const listed = (title, items, row) => items.length > 0 && part(title, make("ul", items.map(row)));

const line = (left, right) => make("li", make("span", left), make("small", right));

function sentence({ id, year, link, text, span }) {
  // The span counts UTF-8 bytes.
  const bytes = new TextEncoder().encode(text);
  const piece = (start, end) => new TextDecoder().decode(bytes.subarray(start, end));
  const source = link ? Object.assign(make("a", `PMID ${id}`), { href: link, target: "_blank", rel: "noreferrer" }) : id;
  const marked = [piece(0, span.start), make("mark", piece(span.start, span.end)), piece(span.end)];
  return make("blockquote", marked, " ", make("small", source, year && `, ${year}`));
}

function years({ years: counts, records_seen, documents, undated }) {
  const title = records_seen < documents ? `Years, of ${thousands(records_seen)} sampled records` : "Records by year";
  const omission = undated === records_seen ? "None of its records has a year." : `${thousands(undated)} of its ${counted(records_seen, "record")} ${undated === 1 ? "has" : "have"} no year, so the chart lacks them.`;
  return part(title, Object.keys(counts).length > 0 && yearBars(counts), undated > 0 && make("p.undated", omission));
}

/** One line of the file of decisions, as a sentence. */
function said(shown, { decision, synonym_of, label, parents, reviewer, time, note }, prefix) {
  // A decision whose line has no time is dated to the start of the Unix epoch.
  const isUndated = new Date(time).getUTCFullYear() === 1970;
  const under = parents.map((id) => (id === "owl:Thing" ? "no parent" : conceptOf(shown, id).label)).join(", ");
  const details = [
    synonym_of && ` of ${synonym_of}`,
    label && ` as ${quoted(label)}`,
    under && ` under ${under}`,
    reviewer && ` by ${reviewer}`,
    !isUndated && ` on ${new Date(time).toLocaleDateString("en-CA")}`,
    note && `: ${note}`,
  ];
  return make("p", prefix, badge(decision), details);
}

/** What has been said of the phrase, as far as this reviewer may know. */
function standing(shown, { edit }) {
  const { decision, ballot } = shown;
  const votes = ballot.votes.filter((vote) => ballot.status !== "decided" || ballot.votes.length > 1 || vote.time !== decision.time);
  const isAgreed = decision && !ballot.settled && votes.length > 1 && votes.every((vote) => vote.decision === decision.decision);
  const drawVote = (vote) => {
    const element = said(shown, vote, "Vote: ");
    const hasPlacement = ballot.status === "disputed" && ["accept", "synonym"].includes(vote.decision);
    if (hasPlacement) element.append(" ", action("take", `Start from the vote of ${vote.reviewer}`, () => edit(draftFrom(shown, vote))));
    return element;
  };
  const lines = [
    ballot.status === "disputed" && make("p", make("b", "The votes differ. "), "One more decision settles it."),
    ballot.status === "pending" && make("p", `It needs ${counted(ballot.lacking, "more vote")}. `, votes.length === 0 && "You will see the others once you have given yours."),
    decision && !isAgreed && said(shown, decision, ballot.settled && "Settled: "),
    votes.filter((vote) => isAgreed || vote.time !== decision?.time).map(drawVote),
    ballot.own?.decision === "unsure" && said(shown, ballot.own),
  ];
  return (ballot.status !== "open" || ballot.own) && make("div.standing", lines);
}

/** `actions` has `open`, which shows another phrase, and those that `placement` takes. */
export function evidence(shown, actions) {
  const { phrase, dossier } = shown;
  if (!dossier) {
    return [make("h2", phrase), standing(shown, actions), make("p", "The corpus does not hold this phrase."), shown.ballot.status !== "open" && placement(shown, actions)];
  }
  const neighbour = (near) =>
    line([action(near.phrase, "Show its evidence", () => actions.open(near.phrase)), near.known && badge("known")], thousands(near.occurrences));
  const known = ({ term, id, broader }) =>
    make("li", make("span", term, id && make("small", ` ${id}`), broader && badge("broader")), !dossier.known && pickButtons(conceptOf(shown, id, term), actions.edit));
  const reason = ({ finding }) => make("li", make("span", asSentence(finding)));
  const heading = ({ name, records, of_records }) => line(name, `${thousands(records)} of ${thousands(of_records)}`);
  const facts = [
    dossier.rank && `Rank ${thousands(dossier.rank)}`,
    `score ${dossier.score.toFixed(3)}: it outranks ${(100 * dossier.score).toFixed(1)}% of the known terms`,
    `${counted(dossier.occurrences, "time")} in ${counted(dossier.documents, "record")}`,
  ];
  return [
    make("h2", dossier.phrase, dossier.abbreviation && make("small", ` (${dossier.abbreviation})`), dossier.known && badge("known")),
    make("p", facts.filter(Boolean).join(" · ")),
    dossier.variants.length > 0 && make("p", `Also written: ${dossier.variants.join(" · ")}`),
    dossier.respells && make("p.twin", "The known term ", make("b", dossier.respells.term), " has the same letters, joined or parted otherwise."),
    standing(shown, actions),
    !dossier.known && placement(shown, actions),
    dossier.sentences.map(sentence),
    make(
      "div.parts",
      listed("Nearest known terms", dossier.nearest, known),
      listed("MeSH headings of its indexed records", dossier.headings, heading),
      listed("Longer phrases", dossier.longer, neighbour),
      listed("Shorter phrases", dossier.shorter, neighbour),
      years(dossier),
      listed("What speaks for it, strongest first", dossier.raised.slice(0, REASONS_SHOWN), reason),
      listed("What speaks against it", dossier.lowered.slice(0, REASONS_SHOWN), reason),
    ),
  ];
}
