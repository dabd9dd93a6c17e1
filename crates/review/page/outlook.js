// The dialog "Progress": what has been decided, when to stop, and how well the reviewers agree.

import { depthCurve } from "./charts.js";
import { ask } from "./connection.js";
import { tallies } from "./header.js";
import { asSentence, counted, fill, find, make, percent, thousands } from "./parts.js";
import { progress } from "./reviewer.js";

function opinionsAsked({ count, share }) {
  if (count === 1) return "Each phrase needs one decision.";
  return share === 1 ? `Each phrase needs ${count} votes.` : `${+(100 * share).toFixed(2)}% of the phrases need ${count} votes, and the others one.`;
}

function whenToStop(stopping) {
  return [
    make("h3", "When to stop"),
    make("p", stopping.advice),
    stopping.points.length > 0 && [
      depthCurve(stopping),
      make("p", make("small", "A dot is the share of accepted terms and synonyms among the rows judged at that depth. A line is the share to expect.")),
    ],
  ];
}

function agreement({ phrases, agreed, kappa, method, disputed, settled, pending, reviewers }) {
  const chance = kappa === null ? "There is no kappa while every vote has the same decision." : `${method}’s kappa is ${kappa.toFixed(2)}, where 1 is perfect agreement and 0 is what chance gives.`;
  return [
    make("h3", "Agreement"),
    make("p", opinionsAsked(progress.opinions), pending > 0 && ` ${counted(pending, "phrase")} still ${pending === 1 ? "lacks" : "lack"} a vote.`),
    phrases === 0
      ? make("p", "No phrase has two votes yet.", progress.opinions.count === 1 && " To ask for them, start “medphrase review” with “--opinions 2”.")
      : [
          make("p", `${reviewers.join(", ")} agree on ${thousands(agreed)} of the ${counted(phrases, "phrase")} with several votes (${percent(agreed / phrases)}). `, chance),
          make("p", `Disputes: ${thousands(disputed.length)} open, ${thousands(settled)} settled.`),
        ],
  ];
}

export async function showOutlook() {
  const box = fill(find("#outlook"), make("p", "Working it out…"));
  try {
    const found = await ask("outlook", {}, { isSlow: true });
    const left = `${counted(progress.suggested_left, "row")} above the run’s suggested cut-off ${progress.suggested_left === 1 ? "is" : "are"} left.`;
    fill(box, make("p.tallies", tallies()), make("p", left), whenToStop(found.stopping), agreement(found.agreement));
  } catch (error) {
    fill(box, make("p.error", asSentence(error.message)));
  }
}
