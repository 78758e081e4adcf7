import java.util.*;

/**
 * A spreadsheet server. An open workbook is cells whose formulas refer to each other both ways, and an undo list.
 * Edits go to the open workbooks, and now and then one is closed and another opened.
 */
public class SheetDriver {
    static final int OPEN = 12, EDITS = 500_000, CLOSE_EVERY = 4_000, CELLS = 6_000, UNDO = 500;

    static final class Cell {
        final Workbook book;
        final List<Cell> dependents = new ArrayList<>(0);
        Cell[] operands = {};
        String formula = "", shown = "";
        double value;

        Cell(Workbook book) {
            this.book = book;
        }
    }

    record Edit(Cell cell, String formula) {}

    static final class Workbook {
        final Map<String, Cell> cells = new HashMap<>();
        final LinkedList<Edit> undo = new LinkedList<>();

        Cell cell(String name) {
            return cells.computeIfAbsent(name, key -> new Cell(this));
        }
    }

    public static void main(String[] args) {
        Random r = new Random(12);
        Workbook[] open = new Workbook[OPEN];
        Arrays.setAll(open, i -> new Workbook());
        long sum = 0;
        for (int i = 1; i <= EDITS; i++) {
            if (i % CLOSE_EVERY == 0) open[r.nextInt(OPEN)] = new Workbook();
            sum += edit(open[r.nextInt(OPEN)], name(r), name(r) + "+" + name(r) + "+" + name(r));
        }
        Common.finish(sum);
    }

    static String name(Random r) {
        return (char) ('A' + r.nextInt(20)) + Integer.toString(r.nextInt(CELLS / 20));
    }

    static int edit(Workbook book, String name, String formula) {
        Cell cell = book.cell(name);
        book.undo.add(new Edit(cell, cell.formula));
        if (book.undo.size() > UNDO) book.undo.removeFirst();
        for (Cell operand : cell.operands) operand.dependents.remove(cell);
        cell.formula = formula;
        cell.operands = Arrays.stream(formula.split("\\+")).map(book::cell).toArray(Cell[]::new);
        for (Cell operand : cell.operands) operand.dependents.add(cell);
        show(cell);
        cell.dependents.forEach(SheetDriver::show);
        return cell.shown.length();
    }

    static void show(Cell cell) {
        cell.value = 1 + Arrays.stream(cell.operands).mapToDouble(operand -> operand.value).sum() / 4;
        cell.shown = String.format("%.2f", cell.value);
    }
}
