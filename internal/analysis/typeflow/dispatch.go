package typeflow

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// MostVersions is the number of boxes that can have one method before all its calls are
// analysed as one. Taken one by one, each call would cost as much as there are boxes.
const MostVersions = 32

// Version is the function that one user box has for a method.
type Version struct {
	Box string
	*Function
	// GetsReceiver is false for a static function, which gets the arguments alone.
	GetsReceiver bool
}

// method holds the versions of a method, and for one with many, what its calls have in common.
type method struct {
	versions []Version
	argc     int
	args     []Fact // the receiver first
	result   Fact
	callers  []*node
	stale    bool // the versions have not been told of the latest args
}

// dispatch is what is known about calls on user boxes.
type dispatch struct {
	methods  map[mir.Signature]*method
	boxSites map[string]Sites
	boxNames [numSites][]string
	// dispatchers are all such calls so far. A site can gain a name after they ran.
	dispatchers []*node
	gainedName  bool
	// shared lists the methods whose calls are analysed as one, and stale those of them with news.
	shared, stale []*method
}

func (a *Analysis) indexMethods() {
	for _, f := range a.Functions {
		for _, served := range a.Symbols.Serves(f.Func) {
			box, signature := served.Box, served.Signature
			_, getsReceiver := a.Symbols.Method(box, signature)
			if a.methods == nil {
				a.methods = map[mir.Signature]*method{}
			}
			if a.methods[signature] == nil {
				a.methods[signature] = &method{argc: signature.Argc}
			}
			m := a.methods[signature]
			m.versions, f.versionOf = append(m.versions, Version{box, f, getsReceiver}), append(f.versionOf, m)
		}
	}
}

func (a *Analysis) makesBox(site int, name string) {
	if a.boxSites == nil {
		a.boxSites = map[string]Sites{}
	}
	if a.boxSites[name]&(1<<site) == 0 {
		a.boxSites[name] |= 1 << site
		a.boxNames[site], a.gainedName = append(a.boxNames[site], name), true
	}
}

// HasVersions reports whether some user box has a function for a method call.
func (a *Analysis) HasVersions(call *mir.Instr) bool { return a.methods[call.Signature()] != nil }

// Versions lists the functions that a method can reach on a box from these sites.
func (a *Analysis) Versions(method mir.Signature, sites Sites) []Version {
	m := a.methods[method]
	if m == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.versions), func(v Version) bool { return a.boxSites[v.Box]&sites == 0 })
}

// BoxNames lists the user boxes that these sites make, in order.
func (a *Analysis) BoxNames(sites Sites) []string {
	var names []string
	for site := range sites.each() {
		names = append(names, a.boxNames[site]...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// overrides joins what a call of f by name gives where the first argument's own method takes it over.
func (a *Analysis) overrides(n *node, f *mir.Function, args []mir.Value) Fact {
	if !n.f.Called || len(args) == 0 || !n.f.facts[args[0]].Types.Has(mir.Boxes) {
		return Fact{}
	}
	signature, overridable := f.Overridable()
	if !overridable {
		return Fact{}
	}
	n.subscribe(&a.dispatchers)
	m := a.methods[signature]
	if m != nil && len(m.versions) > MostVersions && len(args) <= m.argc+1 {
		return a.callTogether(n, m, args)
	}
	var fact Fact
	for _, own := range a.Overrides(signature, n.f.facts[args[0]].Sites) {
		fact = fact.or(a.callVersion(n, own, args))
	}
	return fact
}

// Overrides lists the functions that can take over a call of that method by name, for a first argument from these sites.
func (a *Analysis) Overrides(method mir.Signature, sites Sites) []Version {
	return slices.DeleteFunc(a.Versions(method, sites), func(v Version) bool { return a.Symbols.Override(v.Box, method) != v.Func })
}

func (a *Analysis) boxMethod(n *node) Fact {
	if !n.f.Called {
		return anything
	}
	n.subscribe(&a.dispatchers)
	m := a.methods[n.Signature()]
	if m != nil && len(m.versions) > MostVersions {
		return a.callTogether(n, m, n.Args).or(a.builtInBoxMethod(n))
	}
	var fact Fact
	versions := a.Versions(n.Signature(), n.arg(0).Sites)
	for _, version := range versions {
		fact = fact.or(a.callVersion(n, version, n.Args))
	}
	for site := range n.arg(0).Sites.each() {
		for _, box := range a.boxNames[site] {
			if !slices.ContainsFunc(versions, func(v Version) bool { return v.Box == box }) {
				return fact.or(a.builtInBoxMethod(n))
			}
		}
	}
	return fact
}

// callVersion passes args from n to a version, which only ever gets its own kind of box as the receiver.
func (a *Analysis) callVersion(n *node, version Version, args []mir.Value) Fact {
	if !version.GetsReceiver {
		return a.call(n, version.Function, args[1:])
	}
	version.enter(len(args), func(i int) Fact {
		if i == 0 {
			return a.boxesNamed(version.Box, n.f.facts[args[0]])
		}
		return n.f.facts[args[i]]
	})
	n.subscribe(&version.callers)
	return version.Result
}

// boxesNamed keeps what a fact says of the user boxes with that name.
func (a *Analysis) boxesNamed(name string, fact Fact) Fact {
	return Fact{fact.Types & mir.Boxes, fact.Sites & a.boxSites[name]}
}

// builtInBoxMethod is for a box that has no function for the method.
func (a *Analysis) builtInBoxMethod(n *node) Fact {
	receiver, last := n.arg(0), n.arg(len(n.Args)-1)
	switch n.Name {
	case "getField":
		return a.allFields.load(n, receiver).or(scalar(mir.Nulls))
	case "setField":
		a.store(n, &a.anyField, receiver, last)
		a.store(n, &a.allFields, receiver, last)
		return scalar(mir.Nulls)
	}
	if n.Signature().IsUnmodelled() && !a.options.StopsAtUnsupported {
		return scalar(mir.Ints | mir.Bools)
	}
	return a.builtInMethod(n, mir.TypeBox)
}

func (a *Analysis) callTogether(n *node, m *method, args []mir.Value) Fact {
	if m.args == nil {
		m.args, a.shared = make([]Fact, m.argc+1), append(a.shared, m)
	}
	for i, known := range m.args {
		passed := scalar(mir.Nulls)
		if i < len(args) {
			passed = n.f.facts[args[i]]
		}
		m.args[i] = known.or(passed)
		if m.args[i] != known {
			a.markStale(m)
		}
	}
	n.subscribe(&m.callers)
	return m.result
}

func (a *Analysis) markStale(m *method) {
	if !m.stale {
		m.stale, a.stale = true, append(a.stale, m)
	}
}

// addResult passes what a function returns on to the calls that are analysed together.
func (a *Analysis) addResult(m *method, fact Fact) {
	fact = fact.or(m.result)
	if fact != m.result {
		m.result = fact
		a.wake(m.callers...)
	}
}

// redispatch runs once nothing else is left to do, so that many new boxes and arguments cost one round.
func (a *Analysis) redispatch() {
	if a.gainedName {
		a.gainedName = false
		a.wake(a.dispatchers...)
		for _, m := range a.shared {
			a.markStale(m)
		}
	}
	for _, m := range a.stale {
		m.stale = false
		for _, version := range m.versions {
			sites := m.args[0].Sites & a.boxSites[version.Box]
			if sites != 0 {
				args := append([]Fact{{mir.Boxes, sites}}, m.args[1:]...)
				if !version.GetsReceiver {
					args = args[1:]
				}
				version.enter(len(args), func(i int) Fact { return args[i] })
			}
		}
	}
	a.stale = a.stale[:0]
}

// OwnMethods lists the functions that a method call can reach, where its receiver is a user box.
func (f *Function) OwnMethods(in *mir.Instr) []Version {
	if in.Op != mir.OpMethod || !f.Types(in.Args[0]).Has(mir.Boxes) {
		return nil
	}
	return f.analysis.Versions(in.Signature(), f.Fact(in.Args[0]).Sites)
}

// Overriders lists the other functions that can take over a call by name.
func (f *Function) Overriders(in *mir.Instr) []Version {
	if in.Op != mir.OpCall || len(in.Args) == 0 || !f.Types(in.Args[0]).Has(mir.Boxes) {
		return nil
	}
	named := f.analysis.Callee(in)
	if named == nil {
		return nil
	}
	method, overridable := named.Func.Overridable()
	if !overridable {
		return nil
	}
	versions := f.analysis.Overrides(method, f.Fact(in.Args[0]).Sites)
	return slices.DeleteFunc(versions, func(v Version) bool { return v.Function == named })
}

// Callees lists the functions of the module that an OpMethod or an OpCall may call.
func (f *Function) Callees(in *mir.Instr) []*Function {
	var callees []*Function
	named := f.analysis.Callee(in)
	if named != nil {
		callees = append(callees, named)
	}
	for _, version := range append(f.OwnMethods(in), f.Overriders(in)...) {
		callees = append(callees, version.Function)
	}
	return callees
}
