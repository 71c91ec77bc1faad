package corpus

import (
	"fmt"
	"strings"
)

// The files that a compiler's finding adds to its folder.
const (
	SourceFile         = "program.hako"
	originalSourceFile = "original.hako"
	bugReportFile      = "report.md"
)

// SignatureOfSource is SignatureOf for a program that a compiler was given.
func SignatureOfSource(text string, kind Kind, way ...string) Signature {
	return Signature{Program: digest(text), Way: string(kind) + "-" + digest(way...)}
}

// bugReport describes a compiler's finding in Markdown, for someone who has only the compiler.
func (f *Finding) bugReport() string {
	var text strings.Builder
	fmt.Fprintf(&text, "# A fault in Hakorune's %s\n", f.Stage)
	for _, part := range [][2]string{
		{"What", f.Message}, {"Source, as " + SourceFile, f.SourceText}, {"Command", f.Command},
		{"Expected", f.Expected}, {"Actual", f.Actual}, {"Standard error", f.Stderr}, {"The difference in MIR", f.Blame},
	} {
		if part[1] != "" { // indented, so that nothing in it can end the block
			fmt.Fprintf(&text, "\n## %s\n\n    %s\n", part[0], strings.ReplaceAll(strings.TrimRight(part[1], "\n"), "\n", "\n    "))
		}
	}
	return text.String()
}
