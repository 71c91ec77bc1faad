package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
)

// Table lines up rows in columns.
func Table(rows [][]string) string {
	var out strings.Builder
	writer := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		line := strings.TrimRight(strings.Join(row, "\t"), "\t")
		_, _ = fmt.Fprintln(writer, strings.ReplaceAll(line, "\n", `\n`)) // a name must not make a row of its own
	}
	_ = writer.Flush()
	return out.String()
}

func factsText(all []fact) string {
	var text strings.Builder
	for _, f := range all {
		fmt.Fprintf(&text, "  %-10s %s\n", f.Label, strings.ReplaceAll(f.Text, "\n", "\n"+strings.Repeat(" ", 13)))
	}
	return text.String()
}

// FindingText describes one finding.
func FindingText(f *corpus.Finding) string { return Title(f) + "\n" + factsText(facts(f, true)) }

// Text returns the report for a terminal, led by the verdict and the next step.
func (r *Report) Text(color bool) string {
	var sections []string
	next := r.NextStep()
	if next != "" {
		sections = append(sections, "Next: "+next+"\n")
	}
	for _, table := range r.tables() {
		sections = append(sections, "\n"+Table(table))
	}
	for _, file := range r.Files {
		if len(r.Files) == 1 && file.Ran && r.Functions == nil {
			sections = append(sections, file.text())
		}
	}
	for i, f := range r.Findings {
		sections = append(sections, fmt.Sprintf("\n%d. %s", i+1, FindingText(f)))
	}
	if len(r.Reasons) > 1 || len(r.Reasons) == 1 && r.Verdict == Fail {
		sections = append(sections, "\nInconclusive:\n  "+strings.Join(r.Reasons, "\n  ")+"\n")
	}
	sections = append(sections, r.solverNote())
	if r.Coverage != nil {
		sections = append(sections, "\n"+r.Coverage.String()+"\n")
	}
	if r.Stats != nil {
		sections = append(sections, "\n"+statsText(r.Stats, r))
	}
	headline := r.Headline()
	if color {
		headline = fmt.Sprintf("\x1b[1;%dm%s\x1b[0m", map[Verdict]int{Pass: 32, Fail: 31, Inconclusive: 33}[r.Verdict], headline)
	}
	return headline + "\n" + Printable(strings.Join(sections, ""))
}

// tables returns the report's tables, each with its header.
func (r *Report) tables() [][][]string {
	stages := [][]string{{"stage", "verdict", "programs", "failing", "seconds", ""}}
	for _, s := range r.Stages {
		stages = append(stages, []string{s.Name, string(s.Verdict), fmt.Sprint(s.Programs), fmt.Sprint(s.Failing), fmt.Sprintf("%.1f", s.Seconds), s.Note})
	}
	known := [][]string{{"known finding", "state", "what"}}
	for _, k := range r.Known {
		known = append(known, []string{k.Path, k.state(), string(k.Kind) + ": " + k.Cause.String()})
	}
	files := [][]string{{"file", "verdict", "changed", "never reached", "eligible calls rewritten"}}
	for _, f := range r.Files {
		if len(r.Files) > 1 && r.Functions == nil {
			files = append(files, []string{f.Path, string(f.Verdict), fmt.Sprint(f.Changed), fmt.Sprint(f.Unreached), f.rewritten()})
		}
	}
	return slices.DeleteFunc([][][]string{stages, known, files, r.proofTable(), r.Skipped.table(), checklistTable(r.Checklist), callsTable(r.Cases), benchTable(r.Cases)}, func(table [][]string) bool { return len(table) == 1 })
}

func (k Known) state() string {
	switch {
	case k.Gone:
		return "gone"
	case k.Outdated:
		return "still there; of format 1, which --accept brings up to date"
	}
	return "still there"
}

func (f File) rewritten() string {
	if f.After == nil {
		return ""
	}
	return fmt.Sprintf("%d of %d", max(f.Before.Eligible-f.After.Eligible-max(f.After.Ineligible-f.Before.Ineligible, 0), 0), f.Before.Eligible)
}

func (f File) text() string {
	text := ""
	if len(f.Functions) > 0 {
		text = fmt.Sprintf("The optimizer's changes may matter at %s; %d of them never ran.\n", Count(f.Changed, "instruction"), f.Unreached)
	}
	rows := [][]string{{"  function", "evidence", "changed", "never ran", "tries"}}
	for _, e := range f.Functions {
		if e.Ground != check.Same && len(rows) <= shownSites {
			rows = append(rows, []string{"  " + e.Function, string(e.Ground), fmt.Sprint(e.Changed), fmt.Sprint(e.Unreached), fmt.Sprint(e.Tries)})
		}
	}
	if len(rows) > 1 {
		text += Table(rows)
	}
	if f.CostAfter > 0 {
		text += fmt.Sprintf("WebAssembly instructions executed: %d before, %d after.\n", f.CostBefore, f.CostAfter)
	}
	if f.After == nil {
		return text
	}
	row := func(name string, c *check.Census) []string {
		return []string{"  " + name, fmt.Sprint(c.Generic.InCode), fmt.Sprint(c.Generic.Executed), fmt.Sprint(c.Helper.InCode), fmt.Sprint(c.Helper.Executed)}
	}
	text += "Eligible calls rewritten: " + f.rewritten() + " that ran on ordinary arguments.\n" +
		Table([][]string{{"  calls", "generic, in code", "executed", "helper, in code", "executed"}, row("before", f.Before), row("after", f.After)})
	if len(f.After.Opportunities) > 0 {
		text += "Opportunities (not eligible, but always of one type):\n  " + strings.ReplaceAll(sitesText(f.After.Opportunities), "\n", "\n  ") + "\n"
	}
	return text
}

func statsText(s *Stats, r *Report) string {
	share := func(part, whole int) string { return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1))) }
	var depths []string
	for _, depth := range slices.Sorted(maps.Keys(s.LoopDepths)) {
		depths = append(depths, fmt.Sprintf("%d: %d", depth, s.LoopDepths[depth]))
	}
	rows := [][]string{
		{"instructions", fmt.Sprintf("median %d, least %d, most %d", s.Size(50), s.Size(0), s.Size(100))},
		{"programs by loop depth", strings.Join(depths, ", ")},
		{"instructions executed", share(s.Executed, s.Instructions)},
		{"programs that trap", share(s.Trapped, r.Programs)},
		{"programs discarded", share(r.Discarded, r.Programs)},
		{"programs changed", share(s.Changed, r.Programs)},
	}
	for _, name := range slices.Sorted(maps.Keys(s.Rewrites)) {
		rows = append(rows, []string{name, fmt.Sprint(s.Rewrites[name])})
	}
	return Table(append(rows, s.searchRows()...))
}
