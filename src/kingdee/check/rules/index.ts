import type { CheckRule } from "../rule.ts";
import { cachedMetadataMutation } from "./data/cached-metadata-mutation.ts";
import { loadAllFields } from "./data/load-all-fields.ts";
import { queryOneForExists } from "./data/query-one-for-exists.ts";
import { resultIgnored } from "./data/result-ignored.ts";
import { saveQueryResult } from "./data/save-query-result.ts";
import { unknownFieldKey } from "./data/unknown-field-key.ts";
import { boxedIdentity } from "./errors/boxed-identity.ts";
import { consoleLogging } from "./errors/console-logging.ts";
import { divideWithoutRounding } from "./errors/divide-without-rounding.ts";
import { lostCause } from "./errors/lost-cause.ts";
import { plainRuntimeException } from "./errors/plain-runtime-exception.ts";
import { listenerNotRegistered } from "./forms/listener-not-registered.ts";
import { missingSuper } from "./forms/missing-super.ts";
import { modelReadInRegister } from "./forms/model-read-in-register.ts";
import { modelWriteInBind } from "./forms/model-write-in-bind.ts";
import { unguardedChangeHandler } from "./forms/unguarded-change-handler.ts";
import { updateViewInBind } from "./forms/update-view-in-bind.ts";
import { workInInitialize } from "./forms/work-in-initialize.ts";
import { cacheOrLogInLoop } from "./loops/cache-or-log-in-loop.ts";
import { ormCreateInLoop } from "./loops/orm-create-in-loop.ts";
import { queryInLoop } from "./loops/query-in-loop.ts";
import { serviceCallInLoop } from "./loops/service-call-in-loop.ts";
import { updateViewInLoop } from "./loops/update-view-in-loop.ts";
import { writeInLoop } from "./loops/write-in-loop.ts";
import { fieldNotPrepared } from "./operations/field-not-prepared.ts";
import { httpInTransaction } from "./operations/http-in-transaction.ts";
import { viewInOperation } from "./operations/view-in-operation.ts";
import { contextMutation } from "./platform/context-mutation.ts";
import { crossAppImport } from "./platform/cross-app-import.ts";
import { environmentAccess } from "./platform/environment-access.ts";
import { internalApi } from "./platform/internal-api.ts";
import { namingConvention } from "./platform/naming-convention.ts";
import { unknownSdkMember } from "./platform/unknown-sdk-member.ts";
import { unknownSdkType } from "./platform/unknown-sdk-type.ts";
import { unpublishedApi } from "./platform/unpublished-api.ts";
import { wrongArgumentCount } from "./platform/wrong-argument-count.ts";
import { misspeltEvent } from "./python/misspelt-event.ts";
import { pythonListAsDotnet } from "./python/python-list-as-dotnet.ts";
import { python3Syntax } from "./python/python3-syntax.ts";
import { unguardedNone } from "./python/unguarded-none.ts";
import { datasetNotClosed } from "./resources/dataset-not-closed.ts";
import { mutableStatic } from "./resources/mutable-static.ts";
import { rawThread } from "./resources/raw-thread.ts";
import { resourceAsField } from "./resources/resource-as-field.ts";
import { createDbObject } from "./sql/create-db-object.ts";
import { deleteWithoutWhere } from "./sql/delete-without-where.ts";
import { destructiveDdl } from "./sql/destructive-ddl.ts";
import { fieldKeyAsColumn } from "./sql/field-key-as-column.ts";
import { metadataTableSql } from "./sql/metadata-table-sql.ts";
import { selectStar } from "./sql/select-star.ts";
import { sqlConcatenation } from "./sql/sql-concatenation.ts";
import { sqlWriteToStandardTable } from "./sql/sql-write-to-standard-table.ts";
import { updateWithoutWhere } from "./sql/update-without-where.ts";
import { vendorSql } from "./sql/vendor-sql.ts";
import { hardCodedAddress } from "./text/hard-coded-address.ts";
import { hardCodedId } from "./text/hard-coded-id.ts";
import { hardCodedSecret } from "./text/hard-coded-secret.ts";
import { messageConcatenation } from "./text/message-concatenation.ts";
import { staticTranslation } from "./text/static-translation.ts";

export const RULES: readonly CheckRule[] = [
  queryInLoop,
  writeInLoop,
  serviceCallInLoop,
  ormCreateInLoop,
  updateViewInLoop,
  cacheOrLogInLoop,
  sqlConcatenation,
  selectStar,
  destructiveDdl,
  vendorSql,
  createDbObject,
  metadataTableSql,
  sqlWriteToStandardTable,
  updateWithoutWhere,
  deleteWithoutWhere,
  fieldKeyAsColumn,
  saveQueryResult,
  queryOneForExists,
  loadAllFields,
  cachedMetadataMutation,
  resultIgnored,
  unknownFieldKey,
  fieldNotPrepared,
  viewInOperation,
  httpInTransaction,
  modelWriteInBind,
  updateViewInBind,
  workInInitialize,
  modelReadInRegister,
  listenerNotRegistered,
  unguardedChangeHandler,
  missingSuper,
  datasetNotClosed,
  resourceAsField,
  rawThread,
  mutableStatic,
  consoleLogging,
  plainRuntimeException,
  lostCause,
  divideWithoutRounding,
  boxedIdentity,
  staticTranslation,
  messageConcatenation,
  hardCodedId,
  hardCodedSecret,
  hardCodedAddress,
  contextMutation,
  internalApi,
  environmentAccess,
  crossAppImport,
  unpublishedApi,
  namingConvention,
  unknownSdkType,
  unknownSdkMember,
  wrongArgumentCount,
  python3Syntax,
  misspeltEvent,
  unguardedNone,
  pythonListAsDotnet,
];
