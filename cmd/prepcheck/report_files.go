package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/report"
)

// reportForms are the flags that name a file for the report, each with what it writes.
var reportForms = []struct {
	flag, about string
	write       func(*report.Report) []byte
}{
	{"junit", "JUnit XML", (*report.Report).JUnit},
	{"markdown", "Markdown", (*report.Report).Markdown},
	{"html", "one HTML page", (*report.Report).HTML},
}

// reportPath returns the file that a command was given for a form of its report, or "".
func reportPath(c *cobra.Command, flag string) string {
	path, _ := c.Flags().GetString(flag) // a command without that flag writes no such file
	return path
}

// refuseClashes keeps a report from replacing an input, a baseline, or another report.
func refuseClashes(c *cobra.Command, inputs []string) error {
	taken := map[string]string{}
	for _, input := range inputs {
		taken[realPath(input)] = "an input"
	}
	for _, flag := range []string{"twin", "config", "baseline", "save-baseline"} {
		path := reportPath(c, flag)
		if path != "" {
			taken[realPath(path)] = "the file of --" + flag
		}
	}
	for _, form := range reportForms {
		path := reportPath(c, form.flag)
		info, err := os.Stat(path)
		if path == "" || err == nil && !info.Mode().IsRegular() {
			continue
		}
		use := taken[realPath(path)]
		if use == "" && err == nil && corpus.IsProgram(path) {
			use = "named as a program"
		}
		if use != "" {
			return fmt.Errorf("--%s would replace %s, which is %s; choose another name", form.flag, path, use)
		}
		taken[realPath(path)] = "the file of --" + form.flag
	}
	return nil
}

func realPath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		path = resolved
	}
	absolute, _ := filepath.Abs(path) // without a current folder, no file can be opened either
	return absolute
}

// reportFailure writes an inconclusive report for a command that could not do its job, so that no earlier pass is left in the files.
func reportFailure(c *cobra.Command, failure error) {
	if refuseClashes(c, c.Flags().Args()) != nil {
		return
	}
	r := &report.Report{Tally: report.Tally{Reasons: []string{failure.Error()}}}
	r.Conclude()
	for _, form := range reportForms {
		path := reportPath(c, form.flag)
		if path != "" {
			_ = corpus.WriteFile(path, form.write(r), 0o666) // the failure itself has been told
		}
	}
}
