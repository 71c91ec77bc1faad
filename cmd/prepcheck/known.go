package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/report"
)

const defaultKnown = "prepcheck-known"

// knownFlags name the findings that do not fail a check.
type knownFlags struct {
	known  string
	accept bool
}

func (f *knownFlags) register(flags *pflag.FlagSet) {

	flags.StringVar(&f.known, "known", defaultKnown, "a `folder` of findings whose programs may fail as they did")
	flags.BoolVar(&f.accept, "accept", false, "add this run's findings to the known ones")
}

// knownFolder is empty if the folder is not there, and need not be.
func (f *knownFlags) knownFolder() string {
	_, err := os.Stat(f.known)
	if errors.Is(err, os.ErrNotExist) && (f.accept || filepath.Base(f.known) == defaultKnown) {
		return ""
	}
	return f.known
}

func (f *knownFlags) acceptFindings(r *report.Report) error {
	if !f.accept {
		return nil
	}
	err := pipeline.Accept(r, f.known)
	if err == nil {
		warn("added %s to %s; commit that folder", report.Count(len(r.Findings), "finding"), f.known)
	}
	return err
}
