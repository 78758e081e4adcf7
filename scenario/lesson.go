package scenario

// Lesson makes a scenario fit for a class.
type Lesson struct {
	// Course is the heading under which the page lists and numbers it.
	Course   string `yaml:"course"`
	Title    string `yaml:"title"`
	Question string `yaml:"question"`
	Story    string `yaml:"story"`
	LookFor  string `yaml:"look_for"`
	// Guesses are offered with the question, and Correct counts them from 1.
	Guesses []string `yaml:"guesses"`
	Correct int      `yaml:"correct"`
	// Answer stays hidden until it is asked for, and so does Then, which says what to do with the controls.
	Answer string `yaml:"answer"`
	Then   string `yaml:"then"`
	Change Change `yaml:"change"`
	// Controls are the only keys that the page offers. A lesson that lists some gets a page with less on it.
	Controls []string `yaml:"controls"`
	// Compares are the figures, by their keys in a summary, that sum up a comparison.
	Compares []string `yaml:"compares"`
	// OpensOn is the pause that the page shows first, and OpensAt the least number that it may have.
	OpensOn Moment `yaml:"opens_on"`
	OpensAt int    `yaml:"opens_at"`
	// Panel is the table or chart that the page puts beside the map, or the picture that takes its place.
	Panel Panel `yaml:"panel"`
}

// Change is the one setting that changes a lesson's outcome, as [Scenario.Set] takes it.
type Change struct {
	Key   string `yaml:"key"`
	Value string `yaml:"value"`
	// Label names the setting on the page.
	Label string `yaml:"label"`
}
