package commandline

import (
	"fmt"
	"io/fs"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/units"
)

var isGCFlag = regexp.MustCompile(`^-X(m[xsn]|X:[+-]?(Use\w*GC|ParallelGCThreads))`).MatchString

// read returns the GC flags of a text on JDK 17. Files has the paths and contents of those that it names.
func read(text string, files ...string) (Line, error) {
	line, err := Read(strings.ReplaceAll(text, "´", "`"),
		Context{JDK: 17, IsGCFlag: isGCFlag, ReadFile: func(path string) ([]byte, error) {
			if i := slices.Index(files, path); i >= 0 {
				return []byte(strings.ReplaceAll(files[i+1], "´", "`")), nil
			}
			return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
		}})
	line.Options = slices.DeleteFunc(line.Options, func(option string) bool { return !isGCFlag(option) })
	return line, err
}

// kept has -XX:+UseG1GC, -Xmx1g and -XX:ParallelGCThreads=4, as people keep them. ´ stands for a backquote.
var kept = map[string]string{
	"argument file": "# java options, don't edit\n-XX:+UseG1GC # it's java's default\n\n# " +
		"heap\n-Xmx1g\n#-Xmx2g\n\"-XX:ParallelGCThreads=4\"\n-cp\nlib\nMain\n",
	"Windows":     "\ufeff# heap\r\n-XX:+UseG1GC\r\n-Xmx1g\r\n-XX:ParallelGCThreads=4\r\n",
	"apostrophes": "-Downer=O'Brien\n-XX:+UseG1GC\n-Xmx1g\n-Dother=O'Neil\n-XX:ParallelGCThreads=4",
	"spaces in a value": "-XX:+UseG1GC\n-XX:OnOutOfMemoryError=\"kill -9 %p\"\n--add-opens " +
		"java.base/java.io=ALL-UNNAMED\n-Xmx1g\n-XX:ParallelGCThreads=4",
	"unquoted command": "-XX:+UseG1GC\n-XX:OnOutOfMemoryError=kill -9 %p\n-Xmx1g\n-XX:ParallelGCThreads=4",
	"spaces in paths":  `java -javaagent:"/a b/c.jar" -XX:HeapDumpPath="/a b" -Dx="a -jar b" -XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4 Main`,
	"spaces in a variable": "A=\"-Dx=a -XX:+UseG1GC\"\nCMD=\"java $A -Xmx1g -XX:ParallelGCThreads=4 " +
		"Main\"\nnohup $CMD &",
	"all in quotes": `"-XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4"`,
	"gates":         "14-:-XX:+UseG1GC\n17:-Xmx1g\n11-21:-XX:ParallelGCThreads=4\n8:-XX:+PrintGCDetails\n-Djava.io.tmpdir=${ES_TMPDIR}",
	"script": `#!/bin/sh
		# Don't run java as root.
		HEAP=1g
		JVM_OPTS="$JVM_OPTS -XX:+UseG1GC"
		JVM_OPTS="-Xmx${HEAP} $JVM_OPTS" # the heap
		FOUND=´echo $JVM_OPTS | wc -w´
		JVM_OPTS+=" -XX:ParallelGCThreads=${THREADS:-4}"
		echo "starting with $JVM_OPTS"
		exec "$JAVA_HOME/bin/java" $JVM_OPTS -cp "$CLASSPATH" com.example.Main "$@"`,
	"two variables": "export KAFKA_HEAP_OPTS=\"-Xmx1g\"\nexport KAFKA_JVM_PERFORMANCE_OPTS='-server -XX:+UseG1GC " +
		"-XX:ParallelGCThreads=4'",
	"several lines": "GC_TUNE=\" \\\n-XX:+UseG1GC \\\n-XX:ParallelGCThreads=4 \\\n\"\nSOLR_JAVA_MEM=\"-Xmx1g\"",
	"array": "OPTS=(\n  '-XX:+UseG1GC' # the default\n  -Xmx1g\n)\njava \"${OPTS[@]}\" " +
		"-XX:ParallelGCThreads=4 Main",
	"default":   `JAVA_OPTS="${JAVA_OPTS:--Xmx1g -XX:+UseG1GC}"; : ${GC_OPTS:="-XX:ParallelGCThreads=4"}`,
	"prepended": "A=-Xmx1g\nA=\"-XX:+UseG1GC $A -XX:ParallelGCThreads=4\"",
	"cmd": "REM don't use -Xmx2g\r\nset JAVA_OPTS=-Xmx1g -XX:+UseG1GC\r\nset \"JAVA_OPTS=%JAVA_OPTS% " +
		"-XX:ParallelGCThreads=4\"",
	"PowerShell":    `$env:JAVA_OPTS = "-Xmx1g -XX:+UseG1GC -XX:ParallelGCThreads=4"`,
	"spark-submit":  `spark-submit --master yarn --conf "spark.executor.extraJavaOptions=-XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4" app.jar`,
	"spark options": `--master yarn --conf spark.executor.extraJavaOptions="-XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4"`,
	"spark file": "spark.master yarn\nspark.executor.extraJavaOptions  -XX:+UseG1GC -Xmx1g " +
		"-XX:ParallelGCThreads=4\nspark.eventLog.enabled true",
	"docker": "docker run --rm -m 2g -p 80:80 \\\n -e JAVA_OPTS='-Xmx1g -XX:+UseG1GC' " +
		"--env=JAVA_TOOL_OPTIONS=-XX:ParallelGCThreads=4 app:1",
	"Dockerfile": "FROM eclipse-temurin:17\nENV JAVA_TOOL_OPTIONS -XX:+UseG1GC\nENV A=1 " +
		"JDK_JAVA_OPTIONS=\"-Xmx1g\"\nWORKDIR /opt/java\n" +
		`CMD ["java","-XX:ParallelGCThreads=4", "-jar", "app.jar"]`,
	"sh -c": "ENV JAVA_OPTS=\"-Xmx1g -XX:+UseG1GC\"\n" + `ENTRYPOINT ["sh", "-c", "exec java $JAVA_OPTS -XX:ParallelGCThreads=4 -jar app.jar"]`,
	"Kubernetes": `containers:
- name: app # the team's own
  command: ["java"]
  args:
    - -Xmx1g
    - $(MORE)
    - -jar
    - app.jar
  env:
    - name: JAVA_TOOL_OPTIONS
      value: "-XX:+UseG1GC"
    - name: MORE
      value: >-
        -XX:ParallelGCThreads=4
  ports: [80]`,
	"compose": "services:\n  es:\n    image: es:8\n    environment:\n      - \"ES_JAVA_OPTS=-Xmx1g -XX:+UseG1GC\"\n  " +
		"    - ES_GC_OPTS=-XX:ParallelGCThreads=4",
	"mapping": "environment:\n  JAVA_OPTS: -Xmx1g -XX:+UseG1GC\n  TZ: UTC\n  GC_OPTS: '-XX:ParallelGCThreads=4'",
	"flow":    "command: [java, -Xmx1g, -XX:+UseG1GC, -XX:ParallelGCThreads=4]",
	"JSON":    `{"name":"app","vmArgs":["-Xmx1g","-XX:+UseG1GC"],"env":{"JAVA_OPTS":"-XX:ParallelGCThreads=4"}}`,
	"systemd": "[Unit]\nDescription=Bob's java service\n[Service]\n; " +
		"-Xmx2g\nEnvironment=\"JAVA_OPTS=-Xmx1g -XX:+UseG1GC\" \"TZ=UTC\"\n" +
		"ExecStart=/usr/bin/java $JAVA_OPTS \\\n  -XX:ParallelGCThreads=4 -jar app.jar\nRestart=always",
	"gradle":  "org.gradle.daemon=true\norg.gradle.jvmargs=-Xmx1g -XX\\:+UseG1GC -XX\\:ParallelGCThreads\\=4",
	"wrapper": "wrapper.java.command=java\nwrapper.java.additional.1=-Xmx1g\nwrapper.java.additional.2=-XX:+UseG1GC\nwrapper.java.additional.3=-XX:ParallelGCThreads=4",
	"ps":      "app  4711  2.0 11.3 ?  Ssl  09:14  1:02 /usr/bin/java -Xmx1g -XX:+UseG1GC -XX:ParallelGCThreads=4 Main",
	"harmless if": "if [ -z \"$JAVA_HOME\" ]; then JAVA=java; else JAVA=$JAVA_HOME/bin/java; fi\nD=$(dirname $0)\n" +
		"\"$JAVA\" -version\nexec \"$JAVA\" -XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4 -Xlog:gc:file=$D/gc.log -jar " +
		"$D/a.jar",
	"found":           "JAVA=$(which java)\n$JAVA -XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4 Main",
	"trailing spaces": "A='-Xmx1g '\nB='-XX:+UseG1GC '\njava ${A}${B}-XX:ParallelGCThreads=4 Main",
	"eval":            "JAVA=java\nA='-Xmx1g -XX:+UseG1GC'\neval exec \"'$JAVA'\" $A -XX:ParallelGCThreads=4 Main",
	"arithmetic":      "N=2\njava -XX:+UseG1GC -Xmx$((N/2))g -XX:ParallelGCThreads=$(($N * 2)) Main",
	"chain": "cd /app && export JAVA_TOOL_OPTIONS=-Xmx1g && java -XX:+UseG1GC -XX:ParallelGCThreads=4 Main " +
		"> log 2>&1 &",
	"loop": "while true; do\n  java -XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4 -jar server.jar nogui\n  " +
		"sleep 5\ndone",
	"env file":   "TZ=UTC\nJAVA_OPTS=-Xmx1g -XX:+UseG1GC -XX:ParallelGCThreads=4",
	"bar":        "-Dhosts=a|b -XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4",
	"option":     "-e 'JAVA_OPTS=-XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4'",
	"lone value": `value: "-XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4"`,
	"lone items": "- -XX:+UseG1GC\n- -Xmx1g\n- -XX:ParallelGCThreads=4",
	"lone CMD":   `CMD ["java", "-XX:+UseG1GC", "-Xmx1g", "-XX:ParallelGCThreads=4"]`,
	"stages": "ARG HEAP=1g\nFROM jdk AS base\nENV JAVA_TOOL_OPTIONS=-XX:+UseG1GC\nFROM maven\nENV " +
		"MAVEN_OPTS=-Dx\nFROM base\n" +
		"ARG HEAP\nENV OPTS=-Xmx$HEAP\nCMD java $OPTS \\\n  # the workers\n  -XX:ParallelGCThreads=4 Main",
	"documents": "kind: Service\n---\nkind: Pod\nspec:\n  containers:\n  - name: proxy\n    args: [--port, '80']\n" +
		"  - name: app\n    env:\n    - {name: JAVA_OPTS, value: -XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4}",
	"compose shell": "services:\n  app:\n    environment: {OPTS: '-Xmx${HEAP:-1g}'}\n" +
		"    command: sh -c 'java $$OPTS -XX:+UseG1GC -XX:ParallelGCThreads=4 Main'\n  db:\n    environment: " +
		"{MAX_MEMORY: 1g}",
	"batch command": "@echo off\nset MEM=-Xmx1g\n\"%JAVA_HOME%\\bin\\java.exe\" %mem% ^\n -XX:+UseG1GC -cp C:\\lib\\ " +
		"-XX:ParallelGCThreads=4 Main %*",
}

func TestFlagsAsPeopleKeepThem(t *testing.T) {
	for name, text := range kept {
		for _, given := range []string{text, "@file"} {
			got, err := read(given, "file", text)
			if assert.NoError(t, err, name) {
				assert.ElementsMatch(t, []string{"-XX:+UseG1GC", "-Xmx1g", "-XX:ParallelGCThreads=4"},
					got.Options, name)
				assert.Empty(t, got.Notes, name)
			}
		}
	}
}

func TestWhatJavaDoesNotGetIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"java -Xmx1g Main -Xmx2g -XX:+PrintGC":                                     "after the main class or the jar: -Xmx2g",
		"-Xmx1g\n-jar\napp.jar\n-XX:+UseZGC":                                       ": -XX:+UseZGC",
		"-Xmx1g\n-Xmn8m#was 4m\n":                                                  ": -Xmn8m",
		`-Dx="a -Xmx2g" -Xmx1g`:                                                    ": -Xmx2g",
		"OPTS=-Xmn8m\nOPTS=-Xmx1g":                                                 ": -Xmn8m",
		"JAVA_OPTS=-Xmn8m\njava -Xmx1g Main":                                       ": -Xmn8m",
		"JAVA_TOOL_OPTIONS=-Xmn8m # not exported\njava -Xmx1g Main":                ": -Xmn8m",
		"exec java -Xmx1g Main\njava -Xmn8m Main":                                  ": -Xmn8m",
		"ENTRYPOINT [\"java\", \"-Xmx1g\", \"-jar\", \"a.jar\"]\nCMD [\"-Xmn8m\"]": ": -Xmn8m",
		"-Xmx1g\n8-13:-XX:+UseConcMarkSweepGC": "another JDK than 17, " +
			"which --jdk changes: 8-13:-XX:+UseConcMarkSweepGC",
		"OPTS=\"$GC_OPTS -Xmx1g\"":           "count as empty: $GC_OPTS",
		"web: java $A -Xmx1g -jar a.jar":     "count as empty: $A",
		"java %OPTS% -Xmx1g Main":            "count as empty: %OPTS%",
		"ExecStart=/bin/java $A -Xmx1g Main": "count as empty: $A",
	} {
		got, err := read(text)
		require.NoError(t, err, text)
		assert.Equal(t, []string{"-Xmx1g"}, got.Options, text)
		if assert.Len(t, got.Notes, 1, text) {
			assert.True(t, strings.HasSuffix(got.Notes[0], want), "%s: %s", text, got.Notes[0])
		}
	}
}

func TestATextWithoutOneMeaningIsRefused(t *testing.T) {
	for _, c := range [][2]string{
		{"A=-Xmx1g\nif x; then\n  A=-Xmx2g\nfi\njava $A Main", "line 2: .* A .*´if´"},
		{"A=-Xmx1g\nif x; then A=; fi", "line 2: .*´if´"},
		{"if x; then N=1; else N=2; fi\njava -Xmx${N}g Main", "line 1: -Xmx\\$Ng .*´if´"},
		{"case $1 in\nbig) A=-Xmx2g;;\nesac", "line 1: .*´case´"},
		{"\n[ -n \"$BIG\" ] && A=-Xmx2g", "line 2: .*´&&´"},
		{"for h in 1g 2g; do java -Xmx$h Main; done", "line 1: .*loop"},
		{"f() { A=; }\nA=-Xmx1g\nf\njava $A Main", "line 1: .*function"},
		{"A=-Xmx1g\nstart() {\n  java $A Main\n}", "line 3: .*function"},
		{"A=$(pick)\njava $A -Xmx1g Main", "line 1: .*output of a command"},
		{"M=´free´\njava -Xmx$((M / 2))m Main", "line 2: -Xmx.* cannot be known"},
		{"java -Xmx$HEAP Main", "nothing here sets \\$HEAP"},
		{"java -XX:+Use${GC}GC Main", "nothing here sets \\$GC"},
		{". ./env.sh\njava ${OPTS:--Xmx1g} Main", "line 1: .*env.sh"},
		{"OPTS=-Xmx1g\nsource env.sh", "line 2: .*env.sh"},
		{"read H\njava -Xmx$H Main", "line 1: .*´read´"},
		{"eval $(settings)\njava $OPTS Main", "line 1: .*´eval´"},
		{"A=-Xmx1g\njava ${A/1/2} Main", "line 2: .*kind of expansion"},
		{"export A=-Xms1g -Xmx1g", "needs quotes"},
		{"java -Xmx1g A\njava -Xmx2g B", "line 2: .*second JVM.*line 1"},
		{"if x; then java -Xmx1g A; else java A; fi", "second JVM"},
		{"./start.sh -Xmx1g", "-Xmx1g goes to ./start.sh"},
		{"java -Dx=a|b -Xmx1g Main", "-Xmx1g goes to b "},
		{"java @missing -Xmx1g Main", "missing: file does not exist"},
		{"SERVER_OPTS=-Xmx1g\nCLIENT_OPTS=-XX:+UseSerialGC", "line 2: SERVER_OPTS and CLIENT_OPTS may be for two JVMs"},
		{"JAVA_OPTS=-Xmx1g\nCATALINA_OPTS=-Xmx2g", "line 2: .*which wins"},
		{"org.gradle.jvmargs=-Xmx3g\nkotlin.daemon.jvmargs=-Xmx768m", "org.gradle.jvmargs and kotlin.daemon.jvmargs"},
		{"--driver-java-options -Xmn8m --conf spark.executor.extraJavaOptions=-Xmx1g", "two JVMs"},
		{"master:\n  javaOpts: -Xmx1g\nworker:\n  javaOpts: -Xmn8m", "line 4: .*two JVMs"},
		{"services:\n  a:\n    command: java -Xmx1g A\n  b:\n    command: java -Xmx2g B", "line 5: .*second JVM"},
		{"SOLR_HEAP=4g\nGC_TUNE=-XX:+UseG1GC", "line 1: .*SOLR_HEAP"},
		{"FROM a\nENV JVM_XMS=3g JVM_XMX=3g\nCMD [\"start\"]", "line 2: .*JVM_XMS and JVM_XMX"},
		{"spark-submit --executor-memory 4g --conf spark.executor.extraJavaOptions=-XX:+UseG1GC", "--executor-memory"},
		{"prunsrv.exe //IS//A --JvmMx=2048 --JvmOptions=-XX:+UseG1GC", "--JvmMx"},
		{"wrapper.java.maxmemory=512\nwrapper.java.additional.1=-XX:+UseG1GC", "wrapper.java.maxmemory"},
		{"[Service]\nEnvironmentFile=/etc/app\nExecStart=/bin/java $OPTS Main", "line 2: .*/etc/app"},
		{"env:\n- name: JAVA_OPTS\n  valueFrom: {configMapKeyRef: {key: a}}", "comes from elsewhere"},
		{"@echo off\nif \"%1\"==\"big\" set A=-Xmx2g", "line 2: .*´if´"},
		{"ENV A=-Xmn8m\nCMD [\"java\", \"$A\", \"Main\"]", "line 2: no shell .* \\$A"},
		{"-startup\nlauncher.jar\n-vmargs\n-Xmx1g", "-Xmx1g, but in no form"},
		{"<argLine>-Xmx1g</argLine>", "line 1: "},
		{"jvmArgs = ['-Xmx1g']", "-Xmx1g, but in no form"},
		{"java -Xmx1g 'Main", "line 1: "},
	} {
		_, err := read(c[0])
		if assert.Error(t, err, c[0]) {
			assert.Regexp(t, strings.ReplaceAll(c[1], "´", "`")+".*jcmd PID VM.flags", err.Error(), c[0])
		}
	}
}

func TestTheLimitsOfAContainer(t *testing.T) {
	const deployment = "containers:\n- command: [java, Main]\n  resources:\n    requests: {memory: 1Gi}\n    limits: "
	for text, want := range map[string]units.Bytes{
		"docker run -m 2g --cpus=1.1 app java -jar a.jar":                  2 * units.GiB,
		deployment + "{memory: 2Gi, cpu: 1500m}":                           2 * units.GiB,
		deployment + "{memory: 2G, cpu: 2}":                                2e9,
		"app:\n  command: java Main\n  mem_limit: 512m\n  cpus: 2":         512 * units.MiB,
		"[Service]\nExecStart=/bin/java Main\nMemoryMax=1G\nCPUQuota=150%": units.GiB,
	} {
		got, err := read(text)
		require.NoError(t, err, text)
		assert.Equal(t, ergonomics.Machine{Memory: want, Processors: 2, Container: true}, got.Limits, text)
	}
}

func TestJavasOwnVariablesAndFilesCountInItsOrder(t *testing.T) {
	got, err := read("export _JAVA_OPTIONS=-Xmx5g JDK_JAVA_OPTIONS=@a\nJAVA_TOOL_OPTIONS=-Xmx1g java "+
		"-XX:VMOptionsFile=b -Xmx4g Main",
		"a", "-Xmx2g", "b", "-Xmx3g")
	require.NoError(t, err)
	assert.Equal(t, []string{"-Xmx1g", "-Xmx2g", "-Xmx3g", "-Xmx4g", "-Xmx5g"}, got.Options)
}

func TestInputPastALimitIsRefused(t *testing.T) {
	for _, text := range []string{
		"A=-Xmx1g\n" + strings.Repeat("A=\"$A $A\"\n", 60),
		"java -Xmx1g {1..99999}{1..99999}",
		"java " + strings.Repeat("$(", 100_000),
		"set A=-Xmx1g\n" + strings.Repeat("set A=%A% %A%\n", 60),
		"A='eval $A'\neval $A",
		strings.Repeat("-Xmx1g ", 200_000),
	} {
		_, err := read(text)
		assert.Error(t, err, text[:12])
	}
}

func TestJoinGivesEachArgumentBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		arguments := rapid.SliceOfN(rapid.StringMatching(`-D[a-c]=[ a#'"$;|&()*{},=]{0,6}`), 1, 4).Draw(t, "arguments")
		got, err := Read(Join(arguments), Context{IsGCFlag: isGCFlag})
		require.NoError(t, err)
		require.Equal(t, arguments, got.Options)
	})
}

// A random script that is not refused gives java what bash gives it.
func TestScriptsMeanWhatTheyDoToBash(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("no bash on PATH")
	}
	name := rapid.SampledFrom([]string{"A", "B", "C"})
	value := rapid.SampledFrom([]string{
		"-Xmx1g", `"-Xms2m "`, `'-Xmn3m -Xmx4m'`, `"$V -Xmx5m"`, `"${V}-Xms6m"`, `${V:--Xmn7m}`, `"${V:+-Xmx8m}"`, `$V`, `""`, "-Dx", `"${V% }"`,
	})
	statement := rapid.SampledFrom([]string{
		"N=X", "N=X", "export N=X", "N+=X", "unset N", "N=(X X)", "if false; then N=X; fi", "true || N=X", "(N=X)",
		": ${N:=-Xmx9m}", "false && : ${N:=-Xmx9m}", "N=X true", "f() { N=X; }", "eval 'N=-Xms1m'", "false && unset N",
	})
	use := rapid.SampledFrom([]string{`$V`, `${V}`, `"${V[@]}"`, `${V:--Xmn1m}`})
	accepted := 0
	rapid.Check(t, func(t *rapid.T) {
		var script strings.Builder
		for range rapid.IntRange(1, 4).Draw(t, "statements") {
			text := strings.NewReplacer("N", name.Draw(t, "set"), "X", value.Draw(t, "value")).Replace(
				strings.ReplaceAll(statement.Draw(t, "statement"), "-X", "-Y"))
			script.WriteString(strings.NewReplacer("V", name.Draw(t, "read"), "-Y", "-X").Replace(text) + "\n")
		}
		script.WriteString("java")
		for range 2 {
			script.WriteString(" " + strings.ReplaceAll(use.Draw(t, "use"), "V", name.Draw(t, "used")))
		}
		script.WriteString(" Main")
		got, err := read(script.String())
		if err != nil {
			return
		}
		accepted++
		bash := exec.Command("bash", "-c", `java() { printf '%s\n' "$@"; }; `+script.String())
		bash.Env = []string{}
		printed, err := bash.Output()
		require.NoError(t, err)
		want := strings.Split(string(printed), "\n")
		want = want[:slices.IndexFunc(want, func(word string) bool { return word != "" && word[0] != '-' })] // the main class
		want = slices.DeleteFunc(want, func(word string) bool { return !isGCFlag(word) })
		require.Equal(t, strings.Join(want, "|"), strings.Join(got.Options, "|"), script.String())
	})
	assert.Greater(t, accepted, 20)
}

func FuzzRead(f *testing.F) {
	for _, text := range kept {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := read(text); err == nil {
			for _, option := range got.Options {
				require.True(t, strings.HasPrefix(option, "-"), option)
			}
		}
	})
}
