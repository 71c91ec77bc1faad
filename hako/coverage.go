package hako

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

// Coverage says which lines of a program never ran. It lists the main file first.
type Coverage []FileCoverage

// FileCoverage is that of one file.
type FileCoverage struct {
	Path string `json:"path"`
	// Lines counts the lines that have code. In a used file, only the functions that can be reached count.
	Lines    int    `json:"lines"`
	NeverRan []Line `json:"never_ran"`
}

// Line is one line of source.
type Line struct {
	Number int    `json:"line"`
	Text   string `json:"text"`
	// Continues says that the line with code before it never ran either.
	Continues bool `json:"continues,omitempty"`
}

// Coverage sorts the lines of a module that was lowered from p, by whether they ran.
func (p *Program) Coverage(m *mir.Module, ran func(mir.Source) bool) Coverage {
	withCode := map[string]map[int]bool{}
	for _, file := range p.Files {
		withCode[file.Path] = map[int]bool{}
	}
	for _, f := range m.Functions {
		for _, in := range f.Instrs() {
			withCode[in.Source().Path][in.Source().Line] = true
		}
	}
	for line := range p.unreachable {
		withCode[line.Path][line.Line] = true
	}
	var coverage Coverage
	for _, file := range slices.Backward(p.Files) {
		numbers := slices.Sorted(maps.Keys(withCode[file.Path]))
		if len(numbers) > 0 {
			coverage = append(coverage, p.fileCoverage(file, numbers, ran))
		}
	}
	return coverage
}

func (p *Program) fileCoverage(file *File, numbers []int, ran func(mir.Source) bool) FileCoverage {
	coverage := FileCoverage{Path: file.Path, Lines: len(numbers), NeverRan: []Line{}}
	previousRan := true
	for _, number := range numbers {
		at := mir.Source{Path: file.Path, Line: number}
		thisRan := ran(at)
		if !thisRan {
			coverage.NeverRan = append(coverage.NeverRan, Line{number, p.Text(at), !previousRan})
		}
		previousRan = thisRan
	}
	return coverage
}

// Merged returns the coverage of two campaigns on one program together. Either may be nil.
func (c Coverage) Merged(other Coverage) Coverage {
	if c == nil {
		return other
	}
	merged := slices.Clone(c)
	for i, file := range c {
		at := slices.IndexFunc(other, func(f FileCoverage) bool { return f.Path == file.Path })
		if at >= 0 {
			merged[i].NeverRan = inBoth(file.NeverRan, other[at].NeverRan)
		}
	}
	return merged
}

func inBoth(a, b []Line) []Line {
	inB := map[int]Line{}
	for _, line := range b {
		inB[line.Number] = line
	}
	both := []Line{}
	for _, line := range a {
		twin, found := inB[line.Number]
		if found {
			line.Continues = line.Continues && twin.Continues
			both = append(both, line)
		}
	}
	return both
}

// Summary counts the lines, in a sentence.
func (c Coverage) Summary() string {
	lines, neverRan := 0, 0
	for _, file := range c {
		lines, neverRan = lines+file.Lines, neverRan+len(file.NeverRan)
	}
	if neverRan == 0 {
		return fmt.Sprintf("All %d lines of the pass ran.", lines)
	}
	return fmt.Sprintf("%d of the pass's %d lines never ran, and so were not checked:", neverRan, lines)
}

// String is the Summary, and a line for each file with lines that never ran.
func (c Coverage) String() string {
	lines := []string{c.Summary()}
	for _, file := range c {
		if len(file.NeverRan) > 0 {
			lines = append(lines, fmt.Sprintf("  %s: %s", file.Path, file.Ranges()))
		}
	}
	return strings.Join(lines, "\n")
}

// Ranges lists the lines that never ran, as in "7, 12-20".
func (f FileCoverage) Ranges() string {
	var ranges []string
	for _, line := range f.NeverRan {
		number := strconv.Itoa(line.Number)
		if !line.Continues || len(ranges) == 0 {
			ranges = append(ranges, number)
			continue
		}
		first, _, _ := strings.Cut(ranges[len(ranges)-1], "-")
		ranges[len(ranges)-1] = first + "-" + number
	}
	return strings.Join(ranges, ", ")
}
