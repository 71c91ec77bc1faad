package report

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	markup    = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~#@!$:]")
	backticks = regexp.MustCompile("`+")
)

// plain makes text one line that Markdown shows as it is.
func plain(text string) string {
	return markup.ReplaceAllString(strings.Join(strings.Fields(Printable(text)), " "), `\$0`)
}

// fenced returns a code block, with a fence longer than any in the text.
func fenced(language, text string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence + language + "\n" + strings.TrimRight(Printable(text), "\n") + "\n" + fence + "\n"
}

// Markdown returns the report for a pull request.
func (r *Report) Markdown() []byte {
	parts := []string{"## prepcheck " + strings.Replace(plain(r.Headline()), `\:`, ":", 1) + "\n"}
	next := r.NextStep()
	if next != "" {
		parts = append(parts, "**Next:** "+plain(next)+"\n")
	}
	for _, table := range r.tables() {
		var lines []string
		for i, row := range table {
			for j := range row {
				row[j] = plain(row[j])
			}
			lines = append(lines, "| "+strings.Join(row, " | ")+" |\n")
			if i == 0 {
				lines = append(lines, strings.Repeat("|---", len(row))+"|\n")
			}
		}
		parts = append(parts, strings.Join(lines, ""))
	}
	for i, f := range r.Findings {
		parts = append(parts, fmt.Sprintf("### %d. %s\n", i+1, plain(Title(f))), fenced("text", factsText(facts(f, false))))
		if strings.HasPrefix(f.Blame, "---") {
			parts = append(parts, fenced("diff", f.Blame))
		} else if f.Before != nil && f.Before.Size() <= shownSize {
			parts = append(parts, fenced("text", f.Before.Text()))
		}
	}
	for _, reason := range r.Reasons {
		parts = append(parts, "- Inconclusive: "+plain(reason)+"\n")
	}
	return []byte(strings.Join(parts, "\n"))
}
