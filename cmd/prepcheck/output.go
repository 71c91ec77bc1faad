package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/report"
)

const defaultOut = "prepcheck-findings"

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// emit writes to a file, or to standard output for "" and "-".
func emit(path string, contents []byte) error {
	if path != "" && path != "-" {
		return corpus.WriteFile(path, contents, 0o666)
	}
	_, err := os.Stdout.Write(contents)
	return err
}

func say(text string) error { return emit("", []byte(report.Printable(text))) }

// emitModule writes JSON, unless the path ends in .mir or asText is set.
func emitModule(path string, m *mir.Module, asText bool) error {
	if hako.IsSource(path) {
		return fmt.Errorf("%s: prepcheck writes MIR, not Hakorune source; choose a name that ends in .json or .mir", path)
	}
	if asText || strings.HasSuffix(path, ".mir") {
		return emit(path, []byte(m.Text()))
	}
	return emit(path, m.SourceJSON())
}

// reportFlags choose the forms of a report.
type reportFlags struct {
	json  bool
	out   string
	files map[string]*string // by the name of the flag
}

func (f *reportFlags) register(flags *pflag.FlagSet) {
	flags.BoolVar(&f.json, "json", false, "print the report as one JSON object")
	f.files = map[string]*string{}
	for _, form := range reportForms {
		f.files[form.flag] = flags.String(form.flag, "", "also write the report as "+form.about+" to this `file`")
	}
}

func (f *reportFlags) registerOut(flags *pflag.FlagSet) {
	flags.StringVar(&f.out, "out", defaultOut, "the `folder` that findings are saved in")
}

// finish writes the report, and returns its verdict as an exit. A finding that could not be saved is still shown.
func (f *reportFlags) finish(r *report.Report, err error) error {
	var unsaved *pipeline.SaveError
	var internal *pipeline.InternalError
	switch {
	case errors.As(err, &unsaved):
		warn("%v", unsaved)
	case errors.As(err, &internal):
		warn("%v", internal)
		r.Reasons = append([]string{"an internal error ended the run: " + internal.Message}, r.Reasons...)
	case err != nil:
		return err
	}
	if r.BadInput != nil {
		warn("%v", r.BadInput)
	}
	r.Conclude()
	if f.json {
		err = emit("", report.JSON(r))
	} else {
		err = emit("", []byte(r.Text(isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "")))
	}
	return f.writeFiles(r, err)
}

func (f *reportFlags) writeFiles(r *report.Report, err error) error {
	for _, form := range reportForms {
		path := *f.files[form.flag]
		if path != "" {
			err = errors.Join(err, corpus.WriteFile(path, form.write(r), 0o666))
		}
	}
	if err != nil && r.Verdict != report.Fail {
		return err
	} else if err != nil {
		warn("%v", err)
	}
	if r.BadInput != nil && r.Verdict != report.Fail {
		return exit(exitBadInput)
	}
	return exit(r.Verdict.ExitCode())
}

// progress is a bar on standard error, if that is a terminal.
type progress struct {
	bar   *progressbar.ProgressBar
	total int
}

// show draws the bar; a total of 0 is unknown.
func (p *progress) show(label string, done, total int) {
	if p.bar == nil || total != p.total {
		p.clear()
		if !isTerminal(os.Stderr) {
			return
		}
		p.total = total
		if total == 0 {
			total = -1
		}
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetWidth(24),
			progressbar.OptionSetSpinnerChangeInterval(0))
	}
	p.bar.Describe(label)
	_ = p.bar.Set(done)
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar = nil
	}
}
