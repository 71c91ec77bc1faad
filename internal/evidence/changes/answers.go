package changes

import (
	"slices"

	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
)

// question is a test or a lookup whose result is used. Running it shows little if it always misses.
type question struct {
	Site
	instr *mir.Instr
	// shape names the constants that it depends on, and a test's operator.
	shape name
}

func isTest(in *mir.Instr) bool {
	return in.Op == mir.OpCompare || in.Op == mir.OpCheckedCompare || in.Op == mir.OpTypeCheck
}

func (o *outline) questions() []question {
	const testDepth = 3
	var questions []question
	defs := o.Defs()
	for _, node := range o.live {
		for index, in := range o.code[node] {
			if in.Dst == mir.NoValue || !o.used[in.Dst] || o.isKnown(in.Dst) {
				continue
			}
			site := Site{Block: node, Index: index}
			switch {
			case isTest(in):
				questions = append(questions, question{site, in, o.withConstants(o.operation(o.Func, in), in, defs, testDepth)})
			case in.Op == mir.OpMethod || in.Op == mir.OpCall && mir.HelperNamed(in.Name) != nil:
				questions = append(questions, question{site, in, o.withConstants(o.of("lookup"), in, defs, 0)})
			}
		}
	}
	return questions
}

// withConstants adds to a name the constants that an instruction reads, through so many others.
func (o *outline) withConstants(shape name, in *mir.Instr, defs []mir.Def, depth int) name {
	const mostOperands = 4
	for _, arg := range in.Args[:min(len(in.Args), mostOperands)] {
		v := o.resolve(arg)
		c, known := o.constants[v]
		switch def := defs[v].Instr; {
		case known:
			shape = o.join(shape, o.constant(c))
		case depth > 0 && def != nil && def.Op != mir.OpPhi:
			shape = o.withConstants(shape, def, defs, depth-1)
		}
	}
	return shape
}

// answersOwed lists the results that changed questions must be seen to give: both for a test, and something for a lookup.
// A test that only branches, and of which only an operand has changed, has its arms among the changed steps instead.
func (o *outline) answersOwed(other *outline, side Side) []Site {
	shapes, values := map[name]int{}, map[name]bool{}
	for _, q := range other.questions() {
		shapes[q.shape]++
		values[other.values[q.instr.Dst]] = true
	}
	own := o.questions()
	for _, q := range own {
		if values[o.values[q.instr.Dst]] {
			shapes[q.shape]--
		}
	}
	isData := o.readAsData()
	var sites []Site
	for _, q := range own {
		if values[o.values[q.instr.Dst]] {
			continue
		}
		isNew := shapes[q.shape] <= 0
		q.Side, q.Answer = side, interp.GaveSomething
		switch {
		case isTest(q.instr) && (isNew || isData[q.instr.Dst]):
			sites = append(sites, q.Site)
			q.Answer = interp.GaveNothing
			sites = append(sites, q.Site)
		case !isTest(q.instr) && isNew && slices.ContainsFunc(q.instr.Args, o.isConstant):
			sites = append(sites, q.Site)
		}
	}
	return sites
}

func (o *outline) isConstant(v mir.Value) bool {
	_, known := o.constants[o.resolve(v)]
	return known
}

// readAsData marks the values that something other than a branch needs.
func (o *outline) readAsData() []bool {
	isData := make([]bool, o.Func.NumValues())
	for _, node := range o.live {
		for _, in := range o.code[node] {
			matters := in.Op == mir.OpRet || o.mustRun(in) || o.used[in.Dst] && !o.isKnown(in.Dst)
			if !matters || in.Op == mir.OpBranch {
				continue
			}
			for _, v := range o.operands(node, in) {
				isData[v] = true
			}
		}
	}
	return isData
}
