// Package pick makes random choices from a source that is passed in.
package pick

// Source gives a choice from 0 to n-1.
type Source interface{ Intn(n int) int }

// Chance is true that often, in percent.
func Chance(source Source, percent int) bool { return source.Intn(100) >= 100-percent }

// One returns one of the choices.
func One[T any](source Source, choices ...T) T { return choices[source.Intn(len(choices))] }

// Position returns a number below count, each as often as its weight says. It gives false if all weigh 0.
func Position(source Source, count int, weight func(int) int) (int, bool) {
	positions := make([]int, count)
	for at := range positions {
		positions[at] = at
	}
	return Weighted(source, positions, weight)
}

// Weighted returns one of the choices, each as often as its weight says. It gives false if all weigh 0.
func Weighted[T any](source Source, choices []T, weight func(T) int) (chosen T, ok bool) {
	total := 0
	for _, choice := range choices {
		total += weight(choice)
	}
	if total == 0 {
		return chosen, false
	}
	left := source.Intn(total)
	for _, chosen = range choices {
		left -= weight(chosen)
		if left < 0 {
			break
		}
	}
	return chosen, true
}
