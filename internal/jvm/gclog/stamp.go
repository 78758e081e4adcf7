package gclog

import "github.com/regionsim/regionsim/units"

// Stamp is the time of a line, by the clocks that it shows.
type Stamp struct {
	Uptime, Wall       units.Millis
	HasUptime, HasWall bool
}

// Time prefers uptime, which never steps.
func (s Stamp) Time() (units.Millis, bool) {
	if s.HasUptime {
		return s.Uptime, true
	}
	return s.Wall, s.HasWall
}

// Opening is the first moment that a file speaks of. It puts the files of a rotation in order.
type Opening struct {
	Stamp
	// ID is the number that the JVM gave to the first event, if it numbers them.
	ID int
}
