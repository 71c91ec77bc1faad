package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/corpus"
)

// Skips counts the programs that a compiler declined, by the reason.
type Skips map[string]int

// Add counts more.
func (s *Skips) Add(reason string, count int) {
	if *s == nil {
		*s = Skips{}
	}
	(*s)[reason] += count
}

// Total is the number of programs.
func (s Skips) Total() int {
	total := 0
	for _, count := range s {
		total += count
	}
	return total
}

func (s Skips) table() [][]string {
	table := [][]string{{"skipped", "for"}}
	for _, reason := range slices.SortedFunc(maps.Keys(s), func(a, b string) int { return cmp.Or(s[b]-s[a], cmp.Compare(a, b)) }) {
		table = append(table, []string{fmt.Sprint(s[reason]), reason})
	}
	return table
}

// sourceFacts are those that make a compiler's finding a bug report. The builder's MIR
// differs from prepcheck's own all over, so only the finding's folder has that difference.
func sourceFacts(f *corpus.Finding) []fact {
	const shownLines = 60
	var all []fact
	for _, part := range []fact{{"source", f.SourceText}, {"expected", f.Expected}, {"actual", f.Actual}, {"command", f.Command}, {"change", f.Blame}} {
		if strings.Count(part.Text, "\n") <= shownLines && (part.Label != "change" || f.Stage == "optimizer") {
			all = append(all, part)
		}
	}
	return all
}
