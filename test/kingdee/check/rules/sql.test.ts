import { test } from "vitest";
import { parseCases, runCase } from "../support.ts";

const CASES = `
# sql-concatenation java
error   DB.query(route, "select fid from t_a where fno = '" + no + "'", handler);
warning void f(long id) { DB.execute(route, "delete from tk_a where fid = " + id); }
warning DB.execute(route, "delete from tk_a where fid = " + bill.getLong("id"));
error   void f(String id) { DB.execute(route, "delete from tk_a where fid = " + id); }
warning DB.execute(route, String.format("delete from tk_a where fqty = %d", qty));
error   DB.execute(route, String.format("delete from %s where fno = '%s'", "tk_a", no));
error   StringBuilder b = new StringBuilder("select fid from t_a"); b.append(" where fno = '").append(no).append("'"); DB.query(route, b.toString(), h);
error   String sql = "select fid from t_a where 1 = 1"; if (no != null) sql += " and fno = '" + no + "'"; return sql;
clean   String sql = "select fid from t_a where fno = '" + no + "'"; log.info(sql);
clean   class A { static final String T = "tk_a"; void f() { DB.execute(route, "delete from " + T + " where fid = ?", ids); } }
clean   DB.execute(route, "delete from " + Tables.ORDER + " where fid = ?", ids);
clean   String status = done ? "C" : "A"; DB.execute(route, "update tk_a set fs = '" + status + "' where fid = ?", ids);
clean   DB.query(route, "select fid from t_a where fid in (" + String.join(",", Collections.nCopies(n, "?")) + ")", ids, h);
warning DB.query(route, "select fid from t_a order by " + column, handler);
error   void f(String no) { if (no == null) no = ""; DB.query(route, "select fid from t_a where fno = '" + no + "'", h); }
error   class A { String no = ""; void set(String x) { no = x; } void f() { DB.query(route, "select fid from t_a where fno = '" + no + "'", h); } }
error   QFilter filter = QFilter.of("billno = '" + no + "'");
clean   QFilter filter = new QFilter("billno", "like", "%" + no + "%");
warning DataSet late = rows.filter("billno = '" + no + "'");
clean   show("select a row from the list for " + name);
clean   String s = "a"; s = s + s; s = s + s; DB.execute(route, s);
# sql-concatenation csharp
error   var sql = string.Format(@"/*dialect*/ select FID⏎from T_A where FNO = '{0}'", no);
error   var b = new StringBuilder(); b.AppendLine("select FID from T_A"); b.AppendFormat("where FNO = '{0}'", no); DBUtils.Execute(ctx, b.ToString());
error   const string Find = "select FID from T_A where FNO = '{0}'"; DBUtils.Execute(ctx, string.Format(Find, no));
error   DBUtils.Execute(ctx, "select FID from T_A where FNO = '#no'".Replace("#no", no));
error   e.ListFilterParameter.Filter = $"FNumber = '{number}'";
warning long id = Next(); query.FilterClauseWihtKey = "FID = " + id;
clean   DBUtils.Execute(ctx, $"select FID from {tempTable}");
error   var sql = "select FID from T_A where 1 = 1"; sql = sql.Insert(at, $" and FNO = '{no}'"); DBUtils.Execute(ctx, sql);
# sql-concatenation python
error   DBUtils.Execute(ctx, "select FID from T_A where FNO = '%s'" % no)
warning DBUtils.Execute(ctx, "select FID from T_A where FID = " + str(billId))
error   sql = """select FID from T_A⏎where FNO = '{no}'""".format(no=number)
error   e.AppendQueryFilter("FBillNo like '%{0}%'".format(text))
# select-star java
error   String sql = "SELECT a.* " + "FROM t_a a";
error   DB.query(route, "select top 1 * from t_a", handler);
clean   DB.query(route, "select fqty * fprice, '*' from t_a /* select * */", handler);
clean   // select * from t_a
# destructive-ddl java
error   DB.execute(route, "drop table " + table);
error   String sql = "ALTER TABLE t_a RENAME TO t_b";
clean   String label = "Drop table rows here to remove them";
# vendor-sql java
warning DB.query(route, "select date_format(fdate, '%Y') from t_a", handler);
warning DB.query(route, "select fid from t_a limit 10", handler);
# create-db-object java
error   String sql = "CREATE OR REPLACE PROCEDURE p_a AS BEGIN NULL; END";
clean   DB.execute(route, "create table tk_a (fid bigint)");
# sql-write-to-standard-table java
warning DB.execute(route, "insert into t_im_purinbill_lk (fid) values (?)", ids);
clean   DB.execute(route, "insert into tk_a (fid) select fid from t_im_purinbill");
# delete-without-where java
clean   DB.execute(route, "delete from tk_a " + condition);
clean   String start() { return "delete from tk_a"; }
# sql-concatenation java
error   SqlBuilder b = new SqlBuilder(); b.append("select fid from t_a"); b.append(" where fno='" + no + "'"); DB.query(route, b, h);
clean   SqlBuilder b = new SqlBuilder(); b.append("select fid from t_a where fno = ?", no); DB.query(route, b, h);
# vendor-sql java
warning DB.query(route, "select fid from t_a where rownum < 2", h);
# select-star java
error   String sql = "select * from orders order by id";
`;

test.each(parseCases(CASES))("$rule gives $expected for $code", runCase);
