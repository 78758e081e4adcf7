package web

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/tgc"
)

var (
	//go:embed assets/*.js assets/*.css
	assets embed.FS
	//go:embed assets/page.html
	markup string
)

// page is the data inside the HTML: one run for a report, or the sources of a page with controls.
type page struct {
	Run     *run      `json:"run,omitempty"`
	Sources []listing `json:"sources,omitempty"`
	Edition string    `json:"edition,omitempty"`
	// SimulatorBytes is the size of what a static site runs in the place of a server, and otherwise 0.
	SimulatorBytes int               `json:"simulatorBytes,omitempty"`
	Glossary       map[string]string `json:"glossary"`
}

func (p page) isSite() bool { return p.SimulatorBytes > 0 }

// WriteReport writes the run so far as one HTML file that needs nothing else. The notices are
// shown above the map.
func (r *Recorder) WriteReport(w io.Writer, notices []string) error {
	result, err := r.finish(notices)
	if err != nil {
		return err
	}
	return page{Run: result}.write(w)
}

func (p page) write(w io.Writer) error {
	layout, err := template.New("page").Parse(markup)
	if err != nil {
		return err
	}
	imports, err := importMap()
	if err != nil {
		return err
	}
	style, err := styleSheets()
	if err != nil {
		return err
	}
	p.Glossary = glossary()
	// Marshal escapes < and >, so no text can end the script element that holds it.
	data, err := json.Marshal(p)
	if err != nil {
		return err
	}
	// A nonce drawn from the data keeps the page reproducible, and the data cannot contain it.
	nonce := fmt.Sprintf("%x", sha256.Sum256(data))
	return layout.Execute(w, struct {
		Controls, Site bool
		Policy, Nonce  string
		Style          template.CSS
		ImportMap      template.HTML
		Data           template.JS
	}{
		p.Run == nil, p.isSite(), p.contentPolicy(nonce), nonce,
		template.CSS(style), template.HTML(imports), template.JS(data),
	})
}

func glossary() map[string]string {
	meanings := map[string]string{}
	for _, term := range tgc.Glossary() {
		meanings[strings.TrimSpace(term.Label)] = term.Meaning
	}
	return meanings
}

// contentPolicy lets only the page's own script and style run. A page with controls may reach the
// server that it came from, and a static site may run the simulator.
func (p page) contentPolicy(nonce string) string {
	policy := fmt.Sprintf("default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; "+
		"style-src 'nonce-%s'; script-src 'nonce-%[1]s'", nonce)
	if p.isSite() {
		policy += " 'wasm-unsafe-eval'; worker-src 'self'"
	}
	if p.Run == nil {
		policy += "; connect-src 'self'"
	}
	return policy
}

// styleSheets joins the style sheets, with style.css first so that the others can override it.
func styleSheets() ([]byte, error) {
	const base = "assets/style.css"
	files, err := fs.Glob(assets, "assets/*.css")
	if err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(files, func(file string) bool { return file == base })
	var joined []byte
	for _, file := range slices.Insert(others, 0, base) {
		sheet, err := assets.ReadFile(file)
		if err != nil {
			return nil, err
		}
		joined = append(joined, sheet...)
	}
	return joined, nil
}

// importMap holds each module as a data URL under the name "#module". That makes one file of real
// modules with no bundler; package.json gives the type checker the same names.
func importMap() ([]byte, error) {
	files, err := fs.Glob(assets, "assets/*.js")
	if err != nil {
		return nil, err
	}
	imports := map[string]string{}
	for _, file := range files {
		source, err := assets.ReadFile(file)
		if err != nil {
			return nil, err
		}
		name := "#" + strings.TrimSuffix(path.Base(file), ".js")
		imports[name] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(source)
	}
	return json.Marshal(map[string]map[string]string{"imports": imports})
}
