package shrink

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/program/constructs"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/internal/program/tree"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// SourcePredicate reports whether a source program is still of interest. m is what it lowers to.
type SourcePredicate func(ctx context.Context, source *compiler.Source, m *mir.Module) bool

// Source is Shrink for a program in Hakorune source. A candidate breaks no rule for loops that the
// file keeps to, and does nothing that the language leaves open. Of options, Profile and Progress are not used.
//
// Besides cutting, it trades each construct for a plainer one, so that only those which the failure needs are left.
func Source(ctx context.Context, file *hako.File, holds SourcePredicate, options Options, progress func(*compiler.Source)) {
	r := &sourceReducer{setup: options.Setup, predicate: holds, progress: progress}
	r.search = newSearch(ctx, options.Jobs, r)
	r.best = r.examine(file, options.Setup.Limits)
	if r.best == nil {
		return
	}
	r.try(1, func(int) *program { return r.candidate(r.best, nil) })
	r.repeat(sourceCuts)
	r.repeat(append(sourceTrades, sourceCuts...))
}

type sourceReducer struct {
	*search[program, tree.Edit]
	setup     outcome.Setup
	predicate SourcePredicate
	progress  func(*compiler.Source)
}

// program is a source program, with what it does.
type program struct {
	*compiler.Source
	file   *hako.File
	bodies []*hako.Block
	module *mir.Module
	ran    outcome.Outcome
	run    *interp.Profile
	broken profile.Rules
	cost   int
}

// examine returns nil for a tree that is no valid program.
func (r *sourceReducer) examine(file *hako.File, limits outcome.Limits) *program {
	source, m, err := compiler.FromTree(file)
	if err != nil {
		return nil
	}
	p := &program{Source: source, file: source.Main(), bodies: tree.Bodies(source.Main()), module: m, cost: sourceCost(file)}
	options := interp.Options{Setup: r.setup, NoteQuirks: true}
	options.Limits, p.broken = limits, profile.BrokenBy(p.bodies...)
	p.ran, p.run = interp.Run(r.ctx, m, options)
	return p
}

func (r *sourceReducer) candidate(from *program, edits []tree.Edit) *program {
	file := tree.Pruned(tree.Join(edits...).Apply(from.file))
	if sourceCost(file) >= r.best.cost || profile.BrokenBy(tree.Bodies(file)...)&^r.best.broken != 0 || oddities(file) > oddities(r.best.file) {
		return nil
	}
	was, limits := r.best, r.setup.Limits
	limits.Steps = 4*was.run.Steps + 500
	p := r.examine(file, limits)
	switch {
	case p == nil || p.run.Quirks&^was.run.Quirks != 0:
		return nil
	case was.ran.Conclusive() && (!p.ran.Conclusive() || p.ran.End == outcome.Trapped && p.ran.Trap != was.ran.Trap):
		return nil
	case p.ran.End == outcome.Returned && p.ran.Value.Type != mir.TypeInt && p.ran.Value.Type != was.ran.Value.Type:
		return nil // an exit status says little of any other value
	}
	return p
}

func (*sourceReducer) text(p *program) []byte  { return []byte(p.Text) }
func (*sourceReducer) isLarge(p *program) bool { return p.module.Size() > largeSize }
func (r *sourceReducer) holds(p *program) bool { return r.predicate(r.ctx, p.Source, p.module) }
func (r *sourceReducer) improved(p *program)   { r.progress(p.Source) }

// oddities counts what would lay a bug report open to doubt: blocks that do not end as they must,
// fields and methods of a number, and arguments that no birth takes.
func oddities(file *hako.File) int {
	count := 0
	for _, method := range tree.Methods(file) {
		if method.Name != "birth" && !leaves(method.Body.Stmts) {
			count++
		}
	}
	bodies := tree.Bodies(file)
	for guard := range tree.All[*hako.GuardLet](bodies...) {
		if !leaves(guard.Else.Stmts) {
			count++
		}
	}
	for call := range tree.All[*hako.MethodCall](bodies...) {
		literal, is := call.Receiver.(*hako.Literal)
		if is && literal.Value.Type == mir.TypeInt && call.Name != "toString" {
			count++
		}
	}
	for field := range tree.All[*hako.FieldOf](bodies...) {
		literal, is := field.Owner.(*hako.Literal)
		if is && literal.Value.Type == mir.TypeInt {
			count++
		}
	}
	for made := range tree.All[*hako.New](bodies...) {
		if len(made.Args) > 0 && !slices.ContainsFunc(tree.Methods(file), func(m *hako.Method) bool { return m.Name == "birth" }) {
			count++
		}
	}
	for _, e := range tree.Operands(bodies...) {
		block, isBlock := e.(*hako.Block)
		if isBlock && (len(block.Stmts) == 0 || !tree.Is[*hako.ExprStmt](block.Stmts[len(block.Stmts)-1])) {
			count++
		}
	}
	return count
}

// leaves reports whether statements end in an exit on every path.
func leaves(stmts []hako.Stmt) bool {
	if len(stmts) == 0 {
		return false
	}
	last := stmts[len(stmts)-1]
	branch, isIf := last.(*hako.If)
	return tree.IsExit(last) || isIf && leaves(branch.Then.Stmts) && leaves(tree.ElseOf(branch))
}

// sourceCost is what the search lowers. It counts constructs above all, and then code.
func sourceCost(file *hako.File) int {
	const perConstruct, perDeclaration = 40, 30
	cost := perConstruct*len(constructs.Of(file).Names()) + perDeclaration*(len(file.Boxes)+len(file.Enums)+len(file.Tables))
	for _, box := range file.Boxes {
		for _, field := range box.Fields {
			cost += perDeclaration + len(field.Type)
		}
	}
	for _, method := range tree.Methods(file) {
		cost += perDeclaration + len(method.Result)
		for _, param := range method.Params {
			cost += 8 + len(param.Type)
		}
	}
	for node := range tree.All[hako.Node](tree.Bodies(file)...) {
		cost += nodeCost(node)
	}
	return cost
}

func nodeCost(node hako.Node) int {
	switch n := node.(type) {
	case *hako.Literal:
		if n.Value.Type == mir.TypeInt {
			return 1 + int(min(uint64(n.Value.Bits), 3)) + len(n.Type)
		}
		return 3 + min(len(n.Value.Text), 3)
	case *hako.Binary:
		if n.Op != "+" && n.Op != "<" && n.Op != "==" {
			return 7
		}
	case *hako.Assign:
		return 10 + 15*len(n.Op)
	case *hako.New:
		if n.Box != "ArrayBox" {
			return 8
		}
	case *hako.Local:
		return 10 + len(n.Type)
	case *hako.Continue, *hako.Return:
		return 12
	case hako.Stmt:
		return 10
	}
	return 6
}
