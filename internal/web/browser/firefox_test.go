package browser

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const firefoxPreferences = `user_pref("marionette.port", 0);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", %q);
user_pref("browser.download.alwaysOpenPanel", false);
user_pref("dom.w3c_touch_events.enabled", 1);
user_pref("toolkit.legacyUserProfileCustomizations.stylesheets", true);
`

// firefoxChrome lets the window be as narrow as a phone.
const firefoxChrome = `:root { min-width: 0 !important; } #navigator-toolbox { display: none !important; }`

// firefox is driven by its own protocol, Marionette, since Debian has no driver for it. All tests share
// its one tab.
type firefox struct {
	t       testing.TB
	conn    net.Conn
	replies *bufio.Reader
	folder  string
}

// startFirefox starts a headless browser for the test, or skips the test.
func startFirefox(t testing.TB) browser {
	path, err := exec.LookPath("firefox-esr")
	if err != nil {
		t.Skip("no browser: this test needs firefox-esr on PATH")
	}
	f := firefox{t: t, folder: t.TempDir()}
	profile := firefoxProfile(t, f.folder)
	cmd := exec.CommandContext(t.Context(), path, "--headless", "--marionette", "--no-remote", "--profile", profile)
	cmd.Env = append(os.Environ(), "HOME="+profile)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })

	require.EventuallyWithT(t, func(t *assert.CollectT) {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		require.NoError(t, err)
		f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		require.NoError(t, err)
	}, patience, 100*time.Millisecond)
	t.Cleanup(func() { _ = f.conn.Close() })
	f.replies = bufio.NewReader(f.conn)
	f.read() // its greeting
	f.must("WebDriver:NewSession", "{}")
	return func(t testing.TB) driver {
		own := f
		own.t = t
		own.resize(1280, 720)
		t.Cleanup(func() { own.navigate("about:blank") })
		return own
	}
}

func firefoxProfile(t testing.TB, downloads string) string {
	// Its helpers may still be writing here when the test ends, which t.TempDir would take amiss.
	profile, err := os.MkdirTemp("", "firefox") //nolint:usetesting // see above
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	require.NoError(t, os.Mkdir(filepath.Join(profile, "chrome"), 0o700))
	for name, text := range map[string]string{
		"user.js": fmt.Sprintf(firefoxPreferences, downloads), "chrome/userChrome.css": firefoxChrome,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(profile, name), []byte(text), 0o600))
	}
	return profile
}

// read returns the next message, which is sent as LENGTH:JSON.
func (f firefox) read() []byte {
	require.NoError(f.t, f.conn.SetReadDeadline(time.Now().Add(patience)))
	var length int
	_, err := fmt.Fscanf(f.replies, "%d:", &length)
	require.NoError(f.t, err)
	message := make([]byte, length)
	_, err = io.ReadFull(f.replies, message)
	require.NoError(f.t, err)
	return message
}

func (f firefox) call(command, parameters string) (json.RawMessage, error) {
	f.t.Helper()
	message := fmt.Sprintf("[0, 0, %q, %s]", command, parameters)
	_, err := fmt.Fprintf(f.conn, "%d:%s", len(message), message)
	require.NoError(f.t, err)
	var reply [4]json.RawMessage // type, id, error, result
	require.NoError(f.t, json.Unmarshal(f.read(), &reply))
	if string(reply[2]) != "null" {
		return nil, fmt.Errorf("%s: %.300s", command, reply[2])
	}
	return reply[3], nil
}

func (f firefox) must(command, parameters string) {
	f.t.Helper()
	_, err := f.call(command, parameters)
	require.NoError(f.t, err)
}

func (f firefox) run(script string) (json.RawMessage, error) {
	quoted, err := json.Marshal(script)
	require.NoError(f.t, err)
	reply, err := f.call("WebDriver:ExecuteScript",
		fmt.Sprintf(`{"script": "return eval(arguments[0])", "args": [%s]}`, quoted))
	if err != nil {
		return nil, err
	}
	var result struct{ Value json.RawMessage }
	err = json.Unmarshal(reply, &result)
	return result.Value, err
}

// load replaces the page. Marionette has no console to read, so each page collects its own errors.
func (f firefox) load(command, parameters string) {
	f.t.Helper()
	thrown, err := f.run(`window.thrown ?? ""`)
	require.NoError(f.t, err)
	assert.JSONEq(f.t, `""`, string(thrown), "the page threw an error")
	f.must(command, parameters)
	_, err = f.run(`for (const type of ["error", "unhandledrejection"]) {
		window.addEventListener(type, ({message, reason}) => (window.thrown = String(message ?? reason)));
	}`)
	require.NoError(f.t, err)
}

func (f firefox) navigate(url string) { f.load("WebDriver:Navigate", fmt.Sprintf(`{"url": %q}`, url)) }

func (f firefox) reload() { f.load("WebDriver:Refresh", "{}") }

func (f firefox) downloads() string { return f.folder }

func (f firefox) resize(width, height int) {
	f.must("WebDriver:SetWindowRect", fmt.Sprintf(`{"width": %d, "height": %d}`, width, height))
	tab{f, f.t}.eventually(`innerWidth + "x" + innerHeight`, fmt.Sprintf("%dx%d", width, height))
}

// webDriverKeys turns the keys of package kb into WebDriver's.
var webDriverKeys = strings.NewReplacer(
	kb.Backspace, "\ue003", kb.Tab, "\ue004", kb.Enter, "\ue006", kb.Escape, "\ue00c", kb.PageUp, "\ue00e",
	kb.PageDown, "\ue00f", kb.End, "\ue010", kb.Home, "\ue011", kb.ArrowLeft, "\ue012", kb.ArrowUp, "\ue013",
	kb.ArrowRight, "\ue014", kb.ArrowDown, "\ue015",
)

func (f firefox) keys(keys string) {
	var actions []string
	for _, key := range webDriverKeys.Replace(keys) {
		actions = append(actions,
			fmt.Sprintf(`{"type": "keyDown", "value": "\u%04x"}, {"type": "keyUp", "value": "\u%04[1]x"}`, key))
	}
	f.perform(`"type": "key", "id": "keys"`, actions...)
}

const (
	mouse       = `"type": "pointer", "id": "mouse"`
	finger      = `"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}`
	pointerDown = `{"type": "pointerDown", "button": 0}`
	pointerUp   = `{"type": "pointerUp", "button": 0}`
)

func moveTo(at point) string {
	return fmt.Sprintf(`{"type": "pointerMove", "duration": 0, "x": %.0f, "y": %.0f}`, at.X, at.Y)
}

func (f firefox) hover(at point) { f.perform(mouse, moveTo(at)) }

func (f firefox) drag(from, to point) {
	f.perform(mouse, moveTo(from), pointerDown, moveTo(to), pointerUp)
}

func (f firefox) touch(at point) { f.perform(finger, moveTo(at), pointerDown, pointerUp) }

func (f firefox) perform(source string, actions ...string) {
	f.t.Helper()
	f.must("WebDriver:PerformActions",
		fmt.Sprintf(`{"actions": [{%s, "actions": [%s]}]}`, source, strings.Join(actions, ", ")))
}
