package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/mir"
)

// column is one of the listings that a page shows side by side.
type column struct {
	Title, Class string
	Lines        []codeLine
}

type codeLine struct {
	Text    string
	Changed bool
}

// columns returns a finding's source, if it has one, and its two modules.
func columns(f *corpus.Finding) []column {
	before := column{Title: "Before", Class: "before"}
	after := column{Title: "After", Class: "after"}
	beforeText, afterText := shownText(f.Before), shownText(f.After)
	// The MIR of two different front ends differs all over.
	isComparable := beforeText != "" && afterText != "" && f.SourceText == ""
	if isComparable {
		before.Lines, after.Lines = compared(beforeText, afterText)
	} else {
		before.Lines, after.Lines = linesOf(beforeText, false), linesOf(afterText, false)
	}
	source := column{Title: "Source", Class: "source", Lines: linesOf(f.SourceText, false)}
	if f.SourceText != "" {
		before.Title, after.Title = "prepcheck's MIR", "The compiler's MIR"
	} else if beforeText != "" {
		source.Lines = sourceLines(f.Before)
	}
	if source.Lines == nil {
		return []column{before, after}
	}
	return []column{source, before, after}
}

func shownText(m *mir.Module) string {
	if m == nil || m.Size() > mostDrawn {
		return ""
	}
	return m.Text()
}

func linesOf(text string, changed bool) []codeLine {
	var lines []codeLine
	for line := range strings.Lines(text) {
		lines = append(lines, codeLine{line, changed})
	}
	return lines
}

// compared marks the lines that were removed, added or moved.
func compared(beforeText, afterText string) (before, after []codeLine) {
	done := 0
	for _, edit := range udiff.Lines(beforeText, afterText) {
		same := linesOf(beforeText[done:edit.Start], false)
		before = append(append(before, same...), linesOf(beforeText[edit.Start:edit.End], true)...)
		after = append(append(after, same...), linesOf(edit.New, true)...)
		done = edit.End
	}
	same := linesOf(beforeText[done:], false)
	return append(before, same...), append(after, same...)
}

// sourceLines lists the files that a module was lowered from, as far as they can still be read.
func sourceLines(m *mir.Module) []codeLine {
	files := map[string]bool{}
	for _, f := range m.Functions {
		for _, block := range f.Blocks {
			for i := range block.Instrs {
				files[block.Instrs[i].Source().Path] = true
			}
		}
	}
	delete(files, "")
	var lines []codeLine
	for _, file := range slices.Sorted(maps.Keys(files)) {
		text, err := corpus.ReadText(file)
		if err != nil {
			continue
		}
		lines = append(lines, codeLine{Text: "// " + file + "\n"})
		for i, line := range linesOf(string(text), false) {
			lines = append(lines, codeLine{Text: fmt.Sprintf("%3d  %s\n", i+1, strings.TrimRight(line.Text, "\r\n"))})
		}
	}
	return lines
}
