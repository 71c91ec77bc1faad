// Package aotprep is the built-in optimizer: the passes that Hakorune runs
// before native compilation, each exact. A pass is a file, and one table orders them.
package aotprep

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

type pass struct {
	name string
	run  func(*function) bool // reports whether it changed anything
}

// CollectionsHot is the name of the pass that rewrites collection methods to helpers.
const CollectionsHot = "collections_hot"

// passes is in the order they run. All that can change a receiver's origins
// comes before collections_hot.
var passes = []pass{
	{"copy_prop", copyProp},
	{"strlen", strlen},
	{"fold", fold},
	{"loop_hoist", loopHoist},
	{"const_dedup", constDedup},
	{"binop_cse", binopCSE},
	{CollectionsHot, collectionsHot},
	{"dead_code", deadCode},
}

// Passes lists the names of all passes, in the order they run.
func Passes() []string {
	names := make([]string, len(passes))
	for i, p := range passes {
		names[i] = p.name
	}
	return names
}

// PassesFromEnv lists the passes that Hakorune's environment variables switch on.
func PassesFromEnv(getenv func(string) string) []string {
	others := getenv("NYASH_MIR_LOOP_HOIST") == "1" || getenv("NYASH_LLVM_FAST") == "1"
	return slices.DeleteFunc(Passes(), func(name string) bool {
		if name == CollectionsHot {
			return getenv("NYASH_AOT_COLLECTIONS_HOT") != "1"
		}
		return !others
	})
}

// Rewrite is one change that a pass is about to make.
type Rewrite struct {
	Pass     string
	Function *mir.Function
	// Instr is the instruction as it stands, or nil for a clean-up of the whole function.
	Instr *mir.Instr
	// Rule says what is done to it.
	Rule string
}

func (r Rewrite) String() string {
	text := fmt.Sprintf("%s: %s in %s", r.Pass, r.Rule, r.Function.Name)
	if r.Instr != nil {
		text += ": " + r.Function.InstrText(r.Instr)
	}
	return text
}

// Optimizer runs passes over modules. The zero Optimizer runs all of them.
type Optimizer struct {
	// Passes names the passes to run, in any order; nil means all.
	Passes []string
	// CurrentHelpers writes only the helper names of 2026, in place of the classic ones.
	CurrentHelpers bool
	// Entry names the entry function; empty for the module's own.
	Entry string
	// Args stands for the entry's arguments, by their types; nil for any command line.
	Args []outcome.Value
	// Validate checks the module after each pass.
	Validate bool
	// Allow, if set, is asked before each rewrite. Any subset of the rewrites is
	// correct, so it serves to count them and to bisect.
	Allow func(Rewrite) bool
}

// Check reports a name in Passes that is not a pass.
func (o Optimizer) Check() error {
	for _, name := range o.Passes {
		if !slices.Contains(Passes(), name) {
			return fmt.Errorf("no pass named %q: choose from %s", name, strings.Join(Passes(), ", "))
		}
	}
	return nil
}

// Optimize returns an optimized copy of a valid module; or the module itself, if no pass is to run.
func (o Optimizer) Optimize(_ context.Context, m *mir.Module) (*mir.Module, error) {
	err := o.Check()
	if err != nil || o.Passes != nil && len(o.Passes) == 0 {
		return m, err
	}
	u := newUnit(o, m.Clone())
	hasWeak := m.HasOp(mir.OpWeakNew)
	for _, p := range passes {
		if o.Passes != nil && !slices.Contains(o.Passes, p.name) {
			continue
		}
		if hasWeak && p.name != CollectionsHot {
			continue // the others move and delete values, and a weak reference can tell how long one lives
		}
		u.run(p)
		if o.Validate {
			err := mir.Validate(u.module)
			if err != nil {
				return nil, fmt.Errorf("after %s: %w", p.name, err)
			}
		}
	}
	return u.module, nil
}
