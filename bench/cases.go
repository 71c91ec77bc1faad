package bench

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/mir"
)

// Case is a program to time.
type Case struct {
	Name   string
	Module *mir.Module
	// Twin is a program in C that does the same, or nil.
	Twin []byte
	// Answer is the output and a last line "exit=N"; empty to work it out.
	Answer string
	// Size is 0 unless the case was made smaller.
	Size int64
	// Source is the Hakorune source, if there is any. SourcePath is set if that uses other files, and so must stay where it is.
	Source, SourcePath string
}

// The sizes that have names. Any other is a number.
const (
	FullSize  = "full"
	SmallSize = "small"
)

// sizes holds the one number that sets a case's work, in its MIR, its source and its twin alike.
// At the small size a case runs a few million instructions, which a slow VM can finish.
var sizes = map[string]struct{ full, small int64 }{
	"matmul":           {512, 48},
	"matmul_phi_chain": {512, 48},
	"maplin":           {200_000, 4000},
	"arraymap":         {5_000_000, 100_000},
	"linidx":           {20_000, 1000},
}

func builtIn() []corpus.Program { return append(corpus.Benchmarks(), corpus.MoreBenchmarks()...) }

// CaseNames lists the built-in cases.
func CaseNames() []string {
	var names []string
	for _, program := range builtIn() {
		names = append(names, path.Base(program.Name))
	}
	return names
}

// Cases returns the built-in cases with these names: the standard five for none, and every one for "all".
// An empty size is small for a runner, and else full.
func (b *Bench) Cases(names []string, size string) ([]Case, error) {
	programs, err := b.programs(names)
	if err != nil {
		return nil, err
	}
	if size == "" && b.Tool != nil && !b.Tool.builds {
		size = SmallSize
	}
	cases := make([]Case, len(programs))
	for i, program := range programs {
		cases[i], err = caseOf(program, size)
		if err != nil {
			return nil, err
		}
	}
	return cases, nil
}

func (b *Bench) programs(names []string) ([]corpus.Program, error) {
	usable := func(group []corpus.Program) []corpus.Program {
		return slices.DeleteFunc(group, func(p corpus.Program) bool { return b.fromSource() && p.Source() == "" })
	}
	if len(names) == 0 {
		return usable(corpus.Benchmarks()), nil
	}
	var chosen []corpus.Program
	for _, name := range names {
		at := slices.Index(CaseNames(), name)
		switch {
		case name == "all":
			chosen = append(chosen, usable(builtIn())...)
		case at >= 0:
			chosen = append(chosen, builtIn()[at])
		default:
			return nil, fmt.Errorf("no case named %q: choose from %s, or all", name, strings.Join(CaseNames(), ", "))
		}
	}
	return chosen, nil
}

func caseOf(program corpus.Program, size string) (Case, error) {
	c := Case{Name: path.Base(program.Name), Module: program.Module(), Twin: program.Twin(), Answer: program.Answer, Source: program.Source()}
	if size == "" || size == FullSize {
		return c, nil
	}
	if size == SmallSize {
		return c.small(), nil
	}
	known, hasSizes := sizes[c.Name]
	if !hasSizes {
		return c, fmt.Errorf("%s has only one size", c.Name)
	}
	n, err := strconv.ParseInt(size, 10, 64)
	if err != nil || n < 1 || n > known.full {
		return c, fmt.Errorf("the size of %s is small, full, or a number from 1 to %d, not %q", c.Name, known.full, size)
	}
	return c.resized(n), nil
}

// small returns a built-in case of full size at its small one, if it has one.
func (c Case) small() Case { return c.resized(sizes[c.Name].small) }

func (c Case) resized(size int64) Case {
	full := sizes[c.Name].full
	if size == full {
		return c
	}
	c.Module = c.Module.Clone()
	for _, f := range c.Module.Functions {
		f.MarkEdited()
		for _, in := range f.Instrs() {
			if in.Op == mir.OpConst && in.Const == mir.Int(full) {
				in.Const = mir.Int(size)
			}
		}
	}
	number := regexp.MustCompile(fmt.Sprintf(`\b%d\b`, full))
	c.Twin = number.ReplaceAll(c.Twin, fmt.Append(nil, size))
	c.Source = number.ReplaceAllString(c.Source, fmt.Sprint(size))
	c.Size, c.Answer = size, ""
	return c
}
