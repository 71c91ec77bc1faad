package gen

import (
	"strconv"

	"github.com/prepcheck/prepcheck/mir"
)

// scramble is a random run of operations on one new collection, with few
// operands. Any two of them may meet, which is what peepholes, forwarding and
// scalar replacement look for. The generator follows the collection's state.
type scramble struct {
	*function
	isMap   bool
	names   []mir.Value
	keys    [3]mir.Value // the constants 0, 1 and 2
	size    int64        // of an array
	present [3]bool      // in a map
	// last is the latest result, and results all that are still to be shown.
	last    mir.Value
	results []mir.Value
}

func (f *function) scramble() {
	s := &scramble{function: f, isMap: f.chance(45) && f.has(Maps) || !f.has(Arrays)}
	k := intArray
	if s.isMap {
		k = intMap
	}
	if !s.isMap && f.has(Maps) && f.chance(15) { // a listing is an array of its own
		table := f.NewBox(mir.MapBox)
		f.do("set", table, f.Int(4), f.changing())
		s.names, s.size = []mir.Value{f.Method(oneOf(f, "keys", "values"), table)}, 1
		defer func() { f.Print(f.length(table)) }()
	} else {
		s.names = []mir.Value{f.NewBox(k.boxName())}
	}
	for i := range s.keys {
		s.keys[i] = f.Int(int64(i))
	}
	s.last = s.keys[1]
	if f.chance(55) {
		s.names = append(s.names, f.alias(k, s.names[0]))
	}
	atOnce, key := f.chance(30), 0
	// One kind of read keeps coming back, by the collection's own name.
	favourite := oneOf(f, 0, 0, 2, 2, 2, 4, 6)
	for i := range 6 + f.Intn(5) {
		if f.chance(25) {
			key = f.Intn(len(s.keys))
		}
		if i%2 == 1 && f.chance(75) {
			s.step(s.names[0], key, favourite)
		} else if f.has(Methods) && f.chance(15) {
			s.rareStep(oneOf(f, s.names...), key)
		} else {
			s.step(s.names[max(f.Intn(len(s.names)), f.Intn(len(s.names)))], key, max(f.Intn(12), f.Intn(12)))
		}
		if atOnce {
			s.show()
		}
	}
	s.show()
	if f.has(Arrays|StoredNulls) && f.chance(30) { // what was read need not have the type of what was stored
		f.do("push", f.any(anyArray), s.last)
	}
	f.observe(k, s.names[0])
}

func (s *scramble) show() {
	for _, v := range s.results {
		s.Print(v)
	}
	s.results = nil
}

func (s *scramble) keep(v mir.Value) { s.last, s.results = v, append(s.results, v) }

func (s *scramble) holds(key int) bool {
	return s.isMap && s.present[key] || !s.isMap && int64(key) < s.size
}

func (s *scramble) key(key int) mir.Value {
	if s.isMap && s.has(Strings) && s.chance(12) {
		return s.str(strconv.Itoa(key))
	}
	return s.keys[key]
}

func (s *scramble) step(c mir.Value, key, choice int) {
	edges := s.has(Edges)
	switch {
	case choice < 2 && (edges || s.holds(key)):
		s.keep(s.Method("get", c, s.key(key)))
	case choice == 2 || choice == 3:
		s.keep(s.length(c))
	case choice == 4 && s.isMap && s.has(Results):
		s.keep(s.Method("has", c, s.key(key)))
	case choice == 5 && s.isMap && s.shrinks:
		s.do("delete", c, s.key(key))
		s.present[key] = false
	case (choice == 5 || choice == 4) && !s.isMap && s.shrinks:
		s.size = max(s.size-1, 0)
		if s.chance(70) {
			s.keep(s.Method("pop", c))
		} else {
			s.do("pop", c)
		}
	case choice == 6 && s.has(Strings):
		s.keep(s.Method("toString", c))
	case !s.isMap && (choice < 9 || !edges && int64(key) > s.size):
		s.store(grow, c)
		s.size++
	default:
		s.store(poke, c, s.key(key))
		s.present[key] = true
		if int64(key) == s.size {
			s.size++
		}
	}
}

// rareStep changes the collection by a method that an analysis may not have heard of.
func (s *scramble) rareStep(c mir.Value, key int) {
	switch choice := s.Intn(5); {
	case choice == 0 && s.shrinks:
		s.do("clear", c)
		s.size, s.present = 0, [3]bool{}
	case s.isMap:
		s.do("setField", c, s.str(strconv.Itoa(key)), s.changing())
		s.present[key] = true
	case choice == 1 && s.shrinks && s.holds(key):
		s.keep(s.Method("remove", c, s.keys[key]))
		s.size--
	case choice == 2:
		s.do("reverse", c)
	default:
		s.do("insert", c, s.keys[0], s.changing())
		s.size++
	}
}

// store pushes or sets: here, in a function, or in a branch that is always taken.
func (s *scramble) store(how fixed, args ...mir.Value) {
	stored := s.last
	if s.chance(70) || !s.has(StoredNulls) {
		stored = s.changing()
	}
	direct := func() { s.do(map[int]string{1: "push", 2: "set"}[len(args)], append(args, stored)...) }
	switch choice := s.Intn(12); {
	case choice == 10 && s.has(Functions):
		s.callFixed(how, append(args, stored)...)
		s.dropResult()
	case choice == 11:
		s.branch(s.known(true), direct, nil)
	default:
		direct()
	}
}
