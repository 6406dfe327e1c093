// A report's "Next student" comes here, since only this page knows the others.
const after = location.hash.match(/^#after=(.+)/)?.[1];
const reports = [...document.querySelectorAll("#students th a")];
const own = reports.findIndex((link) => link.getAttribute("href") === `reports/${after}`);
if (own >= 0 && reports[own + 1]) location.replace(reports[own + 1].href);
