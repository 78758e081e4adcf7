// Package browser holds only tests. They drive a report, the served page and the static site in
// real browsers.
package browser
