import org.mozilla.javascript.*;

/** Rhino: a JavaScript program plays versions of a persistent search tree, with a bounded history for undo. */
public class RhinoDriver {
    static final String PROGRAM = """
            function put(node, key, value) {
              if (!node) return {key: key, value: value, left: null, right: null};
              var copy = {key: node.key, value: node.value, left: node.left, right: node.right};
              if (key < node.key) copy.left = put(node.left, key, value);
              else if (key > node.key) copy.right = put(node.right, key, value);
              else copy.value = value;
              return copy;
            }
            var seed = 26, tree = null, history = [], total = 0;
            function random(n) {
              seed = seed * 16807 % 2147483647;
              return seed % n;
            }
            for (var edit = 0; edit < 80000; edit++) {
              var key = random(30000), text = JSON.stringify({edit: edit, tags: [key, 'k' + random(99)]});
              tree = put(tree, key, JSON.parse(text).tags.join('/'));
              if (edit % 50 == 0) history[edit / 50 % 100] = tree;
              total += text.length;
            }
            total""";

    public static void main(String[] args) {
        Context context = Context.enter();
        Scriptable scope = context.initStandardObjects();
        Object total = context.evaluateString(scope, PROGRAM, "editor", 1, null);
        Common.finish(((Number) total).longValue());
    }
}
