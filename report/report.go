// Package report writes results as text, JSON, JUnit XML, Markdown and HTML.
// Whatever comes from a module or a command stays text in each of them.
package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/hako"
)

// Verdict is the answer of a checking command.
type Verdict string

// The verdicts.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
)

// ExitCode is the status that stands for the verdict.
func (v Verdict) ExitCode() int { return map[Verdict]int{Pass: 0, Fail: 1, Inconclusive: 3}[v] }

// Report is the result of check, fuzz, bench or verify.
type Report struct {
	// Verdict is set by Conclude.
	Verdict Verdict `json:"verdict"`
	// Subject says what was checked, and Checks for what.
	Subject string `json:"subject,omitempty"`
	Checks  string `json:"checks,omitempty"`
	Tally
	Findings []*corpus.Finding `json:"findings"`
	// BadInput is set if some file could not be read. Reasons lists that too.
	BadInput error   `json:"-"`
	Shard    *Shard  `json:"shard,omitempty"`
	Seconds  float64 `json:"seconds"`
	// CompilerSeconds is the processor time that a compiler took.
	CompilerSeconds float64 `json:"compiler_seconds,omitempty"`
	Seed            *uint64 `json:"seed,omitempty"`

	Stages []Stage `json:"stages,omitempty"`
	Files  []File  `json:"files,omitempty"`
	// Functions is set by prove.
	Functions []Function `json:"functions,omitzero"`
	Known     []Known    `json:"known,omitempty"`
	Cases     []Row      `json:"cases,omitempty"`
	Checklist []Item     `json:"checklist,omitempty"`
	Stats     *Stats     `json:"stats,omitempty"`
	// Coverage is set if the optimizer is a pass written in Hakorune.
	Coverage hako.Coverage `json:"coverage,omitempty"`
}

// Stage is one part of the gate.
type Stage struct {
	Name     string  `json:"name"`
	Verdict  Verdict `json:"verdict"`
	Programs int     `json:"programs"`
	// Failing counts its programs that have a finding which is not known.
	Failing int     `json:"failing"`
	Seconds float64 `json:"seconds"`
	Note    string  `json:"note,omitempty"`
}

// File is what check made of one module.
type File struct {
	Path    string  `json:"path"`
	Verdict Verdict `json:"verdict"`
	// Ran is set if there was an optimized module to run.
	Ran bool `json:"ran"`
	// Changed counts the instructions that the optimizer changed, and Unreached those of them that did not run.
	Changed   int              `json:"changed"`
	Unreached int              `json:"unreached"`
	Functions []check.Evidence `json:"functions,omitempty"`
	Proofs    []check.Proof    `json:"proofs,omitempty"`
	// Before and After are set by the hot check.
	Before *check.Census `json:"calls_before,omitempty"`
	After  *check.Census `json:"calls_after,omitempty"`
	// The costs are set by the perf check.
	CostBefore uint64 `json:"cost_before,omitempty"`
	CostAfter  uint64 `json:"cost_after,omitempty"`
}

// FileOf sums up the result of checking a file, but for its verdict.
func FileOf(path string, r *check.Result, checks check.Checks) File {
	file := File{Path: path, CostBefore: r.CostBefore, CostAfter: r.CostAfter, Ran: r.AfterProfile != nil, Functions: r.Evidence, Proofs: r.Proofs}
	file.Changed, file.Unreached = r.Coverage()
	if checks&check.Hot != 0 && file.Ran {
		before, after := check.TakeCensus(r.Before, r.BeforeProfile), check.TakeCensus(r.After, r.AfterProfile)
		file.Before, file.After = &before, &after
	}
	return file
}

// Known is an entry of the list of known findings.
type Known struct {
	Path  string       `json:"path"`
	Kind  check.Kind   `json:"kind"`
	Cause corpus.Cause `json:"cause"`
	// Gone is set if its program no longer fails.
	Gone bool `json:"gone"`
	// Outdated is set if it has no list of failures, and so excuses only the programs that it holds.
	Outdated bool `json:"outdated,omitempty"`
}

// VerdictOf is fail with any finding, and else inconclusive with any reason.
func VerdictOf(findings, reasons int) Verdict {
	switch {
	case findings > 0:
		return Fail
	case reasons > 0:
		return Inconclusive
	}
	return Pass
}

// Conclude sets the verdict, and puts the findings in order.
func (r *Report) Conclude() {
	r.Verdict = VerdictOf(len(r.Findings), len(r.Reasons))
	r.Findings = append([]*corpus.Finding{}, r.Findings...)
	slices.SortStableFunc(r.Findings, func(a, b *corpus.Finding) int {
		return cmp.Compare(slices.Index(check.BySeverity, a.Kind), slices.Index(check.BySeverity, b.Kind))
	})
}

// JSON returns any of prepcheck's results as one indented object.
func JSON[T any](result T) []byte {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(result)
	if err != nil {
		panic(err) // results hold only finite numbers and strings
	}
	return printableJSON(out.String())
}

// Count returns a number with its noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Headline says the verdict, and what it rests on.
func (r *Report) Headline() string {
	parts := []string{Count(len(r.Findings), "finding") + " in " + Count(r.Programs, "program")}
	if len(r.Findings) == 0 {
		parts[0] = "no finding in " + Count(r.Programs, "program")
	}
	if r.Refusal != nil {
		parts = []string{r.Refusal.String()}
	}
	if r.Discarded > 0 {
		parts = append(parts, fmt.Sprintf("%d discarded", r.Discarded))
	}
	if len(r.Skipped) > 0 {
		parts = append(parts, fmt.Sprintf("%d skipped", r.Skipped.Total()))
	}
	if r.Unchecked > 0 {
		parts = append(parts, fmt.Sprintf("%s left unchecked as accepted", Count(r.Unchecked, "file")))
	}
	if r.Waived > 0 {
		parts = append(parts, fmt.Sprintf("%d with a waived difference", r.Waived))
	}
	if r.Excused > 0 {
		parts = append(parts, fmt.Sprintf("%d failing as they did before", r.Excused))
	}
	if r.Seed != nil {
		parts = append(parts, fmt.Sprintf("seed %d", *r.Seed))
	}
	line := fmt.Sprintf("%s: %s (%.1f s)", strings.ToUpper(string(r.Verdict)), strings.Join(parts, ", "), r.Seconds)
	if r.Subject != "" {
		line += fmt.Sprintf("; checked %s for %s", r.Subject, r.Checks)
	}
	if r.Functions != nil {
		line += "; " + r.proofSummary()
	} else if r.Evidence.Ran+r.Evidence.Changed+len(r.Files) > 0 {
		line += "; " + r.Evidence.String()
	}
	return strings.ReplaceAll(Printable(line), "\n", " ")
}

// NextStep says what to do about the verdict, or "".
func (r *Report) NextStep() string {
	gone := slices.IndexFunc(r.Known, func(k Known) bool { return k.Gone })
	switch {
	case r.Refusal != nil:
		return r.Refusal.Advice()
	case r.Verdict == Fail && slices.ContainsFunc(r.Known, func(k Known) bool { return k.Outdated && !k.Gone }):
		return "known findings of format 1 excuse only the programs that they hold; with the optimizer that you accepted, run this again with --accept"
	case r.Verdict == Fail && r.Findings[0].Reproduce != "":
		return "see the first finding again with: " + r.Findings[0].Reproduce
	case r.Verdict == Fail:
		return "start with the first finding below"
	case r.Verdict == Inconclusive && len(r.Uncheckable) > r.Unchecked:
		return "this is no pass; prepcheck cannot tell what some files should do, and --accept lists those to be left out: " + r.Reasons[0]
	case r.Verdict == Inconclusive:
		return "this is no pass; remove the cause and run again: " + r.Reasons[0]
	case gone >= 0:
		return "a known finding is gone; delete " + r.Known[gone].Path
	}
	return ""
}

// Title names a finding in a line.
func Title(f *corpus.Finding) string {
	title := string(f.Kind)
	if f.Cause != (corpus.Cause{}) {
		title += ": " + f.Cause.String()
	}
	if f.Count > 1 {
		title += " (" + Count(f.Count, "program") + ")"
	}
	return title
}

// fact is a labelled part of a finding.
type fact struct{ Label, Text string }

// shownSites and shownSize keep a summary short; the JSON and the finding's folder have all.
const (
	shownSites = 20
	shownSize  = 40
)

func sitesText(sites []corpus.Site) string {
	var lines []string
	for _, site := range sites[:min(len(sites), shownSites)] {
		lines = append(lines, site.String())
	}
	if len(sites) > shownSites {
		lines = append(lines, fmt.Sprintf("and %d more", len(sites)-shownSites))
	}
	return strings.Join(lines, "\n")
}

// facts lists what there is to say of a finding. withCode includes a small program itself.
func facts(f *corpus.Finding, withCode bool) []fact {
	all := []fact{{"what", f.Message}, {"stage", f.Stage}, {"input", f.Input.String()}, {"where", f.Trace},
		{"calls", sitesText(f.Sites)}, {"from", strings.Trim(f.Origin+", "+f.Part, ", ")}}
	if len(f.Waivable) > 0 {
		all = append(all, fact{"waivable", "--waive " + strings.Join(f.Waivable, ",")})
	}
	if len(f.Spellings) > 0 {
		all = append(all, fact{"spellings", strings.Trim(fmt.Sprint(f.Spellings), "[]")})
	}
	for _, told := range []fact{{"value", f.WrongValue}, {"rewrite", f.Rewrite}} {
		if told.Text != "" {
			all = append(all, told)
		}
	}
	isDiff := strings.HasPrefix(f.Blame, "---")
	if !isDiff {
		all = append(all, fact{"blame", f.Blame})
	}
	if f.Source != "" {
		all = append(all, sourceFacts(f)...)
	} else if withCode && f.Before != nil && f.Before.Size() <= shownSize {
		if isDiff {
			all = append(all, fact{"change", f.Blame})
		} else {
			all = append(all, fact{"code", f.Before.Text()})
		}
	}
	all = append(all, fact{"stderr", f.Stderr}, fact{"program", cmp.Or(f.Source, f.Program)}, fact{"reproduce", f.Reproduce})
	for i := range all {
		all[i].Text = strings.TrimRight(all[i].Text, "\n")
	}
	return slices.DeleteFunc(all, func(f fact) bool { return f.Text == "" })
}
