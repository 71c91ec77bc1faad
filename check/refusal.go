package check

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	crashWords    = regexp.MustCompile(`\b(panic|panicked|fatal error|Assertion|Traceback)\b`)
	scratchFolder = regexp.MustCompile(`/\S*prepcheck-[0-9]+/`)
)

// refusalIn returns the message of a command that gave no answer, if it ended in good
// order: with an exit status of its own and a reason. For a crash it returns "".
func refusalIn(status int, stderr string) string {
	const leastOfSignals = 126 // a shell's ways to say that it could not run something, or that it was killed
	if status <= 0 || status >= leastOfSignals || crashWords.MatchString(stderr) {
		return ""
	}
	stderr = scratchFolder.ReplaceAllString(strings.TrimSpace(stderr), "")
	return fmt.Sprintf("%.300s", stderr[strings.LastIndexByte(stderr, '\n')+1:])
}

// Refused returns the finding that says that a command turned the program down, or nil.
func (r *Result) Refused() *Finding {
	for i := range r.Findings {
		if r.Findings[i].Refusal != "" {
			return &r.Findings[i]
		}
	}
	return nil
}

// Refuser names the command that a refusal came from.
func (f *Finding) Refuser() string {
	if f.Kind == Engine {
		return "runner"
	}
	return "optimizer"
}
