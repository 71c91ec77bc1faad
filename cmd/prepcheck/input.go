package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/prepcheck/prepcheck/internal/memory"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// byteSize is a flag that takes a number of bytes, or of K, M or G of them.
type byteSize int64

func (*byteSize) Type() string { return "bytes" }

func (s *byteSize) String() string {
	if *s != 0 && *s%(1<<20) == 0 {
		return fmt.Sprintf("%dM", *s>>20)
	}
	return strconv.FormatInt(int64(*s), 10)
}

func (s *byteSize) Set(text string) error {
	digits := strings.TrimRight(text, "KMGkmgiBb")
	shift, known := map[string]int{"": 0, "K": 10, "M": 20, "G": 30}[strings.TrimRight(strings.ToUpper(text[len(digits):]), "IB")]
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || !known || n < 0 || n > math.MaxInt64>>(shift+2) {
		return errors.New("want a size such as 4096, 64K, 512M or 2G")
	}
	*s = byteSize(n << shift)
	return nil
}

// inputFlags say how a module is read and run.
type inputFlags struct {
	entry   string
	maxFile byteSize
	limits  outcome.Limits
}

func (f *inputFlags) register(flags *pflag.FlagSet) {
	f.maxFile = byteSize(memory.Affordable(mir.DefaultMaxFileSize))
	flags.StringVar(&f.entry, "entry", "", "the `function` to start in, if not the module's own entry")
	flags.Var(&f.maxFile, "max-file-size", "refuse a larger module")
}

func (f *inputFlags) registerLimits(flags *pflag.FlagSet, defaults outcome.Limits) {
	f.limits = defaults
	f.limits.Memory = memory.Affordable(defaults.Memory)
	flags.Int64Var(&f.limits.Steps, "max-steps", defaults.Steps, "stop a run after this many steps; 0 for no limit")
	flags.Var((*byteSize)(&f.limits.Memory), "max-memory", "stop a run whose values take more; 0 for no limit")
	flags.Var((*byteSize)(&f.limits.Output), "max-output", "stop a run that prints more; 0 for no limit")
}

func inputName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// parse reads a module without validating it.
func (f *inputFlags) parse(path string) (*mir.Module, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
	}
	m, err := mir.Read(file, int64(f.maxFile))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", inputName(path), err)
	}
	return m, nil
}

func (f *inputFlags) read(path string) (*mir.Module, error) {
	m, err := f.parse(path)
	if err != nil {
		return nil, err
	}
	if err = mir.Validate(m); err == nil && f.entry != "" {
		_, err = m.Entry(f.entry)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", inputName(path), err)
	}
	return m, nil
}

// readProgram reads a module that has to have an entry.
func (f *inputFlags) readProgram(path string) (*mir.Module, error) {
	m, err := f.read(path)
	if err != nil {
		return nil, err
	}
	if _, err := m.Entry(f.entry); err != nil {
		return nil, fmt.Errorf("%s: %w; name one with --entry", inputName(path), err)
	}
	return m, nil
}
