// Package standin is a stand-in for the Hakorune executable, for tests. It is prepcheck's own front
// end and interpreter behind Hakorune's command line and messages, with bugs that can be planted.
package standin

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/internal/program/tree"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// BugsVariable names the planted bugs, with commas between. Each is one of builderBugs or
// endings, or "optimizer:" or "vm:" and the name of a mutant.
const BugsVariable = "STANDIN_BUGS"

// builderBugs change the tree before it is lowered.
var builderBugs = map[string]func(hako.Node) tree.Edit{
	"continue-breaks": func(node hako.Node) tree.Edit {
		stmt, is := node.(*hako.Continue)
		if !is {
			return tree.Edit{}
		}
		return tree.Stmt(stmt, &hako.Break{})
	},
	"ternary-swaps": func(node hako.Node) tree.Edit {
		e, is := node.(*hako.Ternary)
		if !is {
			return tree.Edit{}
		}
		return tree.Expr(e, &hako.Ternary{Cond: e.Cond, Then: e.Else, Else: e.Then})
	},
	"loop-drops-prints": func(node hako.Node) tree.Edit {
		var edits []tree.Edit
		loop, is := node.(*hako.Loop)
		for i := 0; is && i < len(loop.Body.Stmts); i++ {
			if tree.Is[*hako.PrintStmt](loop.Body.Stmts[i]) {
				edits = append(edits, tree.Stmt(loop.Body.Stmts[i]))
			}
		}
		return tree.Join(edits...)
	},
}

// endings stop the compiler at a match, with Hakorune's words for each.
var endings = map[string]string{
	"match-panics":     "thread 'main' panicked at src/mir/builder/exprs.rs:12:5:\nno block 7",
	"match-refused":    "❌ MIR compilation error: Undefined variable: x",
	"match-unverified": "[emit-mir/direct-verify] route=mir detail=Undefined value %3 used in block bb1",
	"match-hangs":      "",
}

// Main takes the two command lines that prepcheck gives Hakorune, and exits.
func Main() {
	status, message := run(os.Args[1:], strings.Split(os.Getenv(BugsVariable), ","))
	fmt.Fprintln(os.Stderr, message)
	os.Exit(status)
}

func run(args, bugs []string) (status int, message string) {
	if len(args) != 3 {
		return 2, "want --backend vm FILE, or --emit-mir-json OUT FILE"
	}
	m, message := build(args[2], bugs)
	if m == nil {
		return 1, message
	}
	if os.Getenv("NYASH_MIR_DISABLE_OPT") != "1" {
		m = mutated(m, compiler.Optimizer, bugs)
	}
	if args[0] == "--backend" {
		return execute(mutated(m, compiler.VM, bugs))
	}
	err := os.WriteFile(args[1], m.JSON(), 0o600)
	if err != nil {
		return 1, err.Error()
	}
	return 0, ""
}

func build(path string, bugs []string) (m *mir.Module, message string) {
	program, err := hako.Load(path, mir.DefaultMaxFileSize)
	if err != nil {
		return nil, "❌ Parse error in " + err.Error()
	}
	file := program.Whole()
	if profile.BrokenBy(tree.Bodies(file)...)&profile.BitsInLoop != 0 || slices.Contains(bugs, "declines-all") {
		return nil, "❌ MIR compilation error: [joinir/freeze] Loop lowering failed"
	}
	var edits []tree.Edit
	for node := range tree.All[hako.Node](tree.Bodies(file)...) {
		_, isMatch := node.(*hako.Match)
		for _, bug := range bugs {
			ending, ends := endings[bug]
			switch {
			case isMatch && ends && ending == "":
				time.Sleep(time.Hour)
			case isMatch && ends:
				return nil, ending
			case builderBugs[bug] != nil:
				edits = append(edits, builderBugs[bug](node))
			}
		}
	}
	m, err = hako.Lower(tree.Join(edits...).Apply(file))
	if err != nil {
		return nil, "❌ MIR compilation error: " + err.Error()
	}
	return m, ""
}

func mutated(m *mir.Module, stage compiler.Stage, bugs []string) *mir.Module {
	for _, bug := range bugs {
		name, isOurs := strings.CutPrefix(bug, string(stage)+":")
		if !isOurs {
			continue
		}
		named, err := mutants.Named(name)
		if err == nil {
			m, err = named[0].Optimize(context.Background(), m)
		}
		if err != nil {
			panic(err)
		}
	}
	return m
}

func execute(m *mir.Module) (status int, message string) {
	setup := outcome.Setup{Stdout: os.Stdout, Limits: outcome.Limits{Steps: compiler.StepBudget}}
	ran, _ := interp.Run(context.Background(), m, interp.Options{Setup: setup})
	switch {
	case ran.End == outcome.StepLimit:
		return 1, "VM error: vm step budget exceeded"
	case ran.End != outcome.Returned:
		return 1, "VM error: " + ran.Ending()
	case ran.Value.Type == mir.TypeInt:
		return ran.ExitCode(), fmt.Sprint("RC: ", int32(ran.Value.Bits))
	}
	return ran.ExitCode(), fmt.Sprint("RC: ", ran.ExitCode())
}
